package dev.redisrecipes.benchmarks.search;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.Query;
import dev.redisrecipes.search.SearchIndex;
import dev.redisrecipes.search.Sort;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/**
 * A million generated Chinese titles: a word, two tags, a range of prices, price order and tag
 * counts.
 */
public final class SearchShop implements Scenario {
  private static final List<String> BRANDS =
      IntStream.range(0, 20).mapToObj(n -> "brand" + n).toList();

  private record Product(String title, String brand, String colour, String size, int price) {}

  private record Wish(String word, String colour, String size, int least) {
    int most() {
      return least + 3000;
    }
  }

  private final Random random = new Random(1);
  private final List<String> words =
      Stream.generate(
              () ->
                  Character.toString(0x4E00 + skewed(3000))
                      + Character.toString(0x4E00 + random.nextInt(3000)))
          .limit(20_000)
          .toList();

  @Override
  public void run(Bench bench) throws InterruptedException {
    List<Product> products =
        Stream.generate(this::product).limit(bench.isQuick() ? 200_000 : 1_000_000).toList();
    SearchIndex index = SearchIndex.of(bench.recipes(), "shop");
    List<Document> documents =
        Lists.transform(
            IntStream.range(0, products.size()).boxed().toList(),
            id -> document(id, products.get(id)));
    double seconds = Once.seconds(() -> Lists.partition(documents, 100_000).forEach(index::putAll));
    System.out.printf(
        Locale.ROOT,
        "Loaded %,d titles in %.1f s, as %.0f MB%n",
        products.size(),
        seconds,
        Once.megabytes(bench));

    SearchIndex reader = SearchIndex.of(bench.recipes(), "shop");
    System.out.printf(
        Locale.ROOT, "A new client's first query: %.0f ms%n", 1000 * Once.seconds(reader::size));
    for (String word : List.of("新", "新", "新款", "新款")) {
      System.out.printf(
          Locale.ROOT,
          "%s, which is in every title, by relevance: %.0f ms%n",
          word,
          1000 * Once.seconds(() -> checkState(reader.search(word).total() == products.size())));
    }

    Jedis jedis = bench.closeLater(new Jedis(bench.uri(), 60_000));
    Textbook.load(
        jedis,
        products.size(),
        id ->
            sets(
                products.get(id).title(),
                products.get(id).brand(),
                products.get(id).colour(),
                products.get(id).size()),
        id -> products.get(id).price());
    List<Wish> wishes =
        Stream.generate(
                () ->
                    new Wish(
                        word(),
                        "colour" + random.nextInt(8),
                        "size" + random.nextInt(4),
                        random.nextInt(7000)))
            .distinct()
            .limit(1_000_000)
            .toList();
    ToLongFunction<Wish> ours =
        wish ->
            reader
                .search(
                    Query.parse(wish.word())
                        .tag("colour", wish.colour())
                        .tag("size", wish.size())
                        .between("price", wish.least(), wish.most())
                        .sort(Sort.ascending("price"))
                        .countTags("brand")
                        .limit(20))
                .total();
    ToLongFunction<Wish> textbook =
        wish ->
            Textbook.shop(
                jedis,
                sets(wish.word(), wish.colour(), wish.size()),
                wish.least(),
                wish.most(),
                BRANDS);
    // The textbook does not fold traditional characters, so it finds fewer of some words.
    wishes
        .subList(0, 100)
        .forEach(
            wish ->
                checkState(
                    ours.applyAsLong(wish) >= textbook.applyAsLong(wish),
                    "Missed matches of %s",
                    wish));
    Iterator<Wish> unasked = wishes.listIterator(100);
    bench.race(
        "1 thread",
        1,
        Once.each("SearchIndex", unasked, wish -> ours.applyAsLong(wish) >= 0),
        Once.each("textbook", wishes, wish -> textbook.applyAsLong(wish) >= 0));
    double before = bench.info("stats", "total_net_output_bytes");
    long found = IntStream.range(0, 1000).mapToLong(i -> ours.applyAsLong(unasked.next())).sum();
    System.out.printf(
        Locale.ROOT,
        "A query finds %,d titles and fetches %,.0f bytes%n",
        found / 1000,
        (bench.info("stats", "total_net_output_bytes") - before) / 1000);
  }

  private static List<String> sets(String text, String... tags) {
    return Stream.concat(text.chars().mapToObj(Character::toString), Arrays.stream(tags))
        .distinct()
        .toList();
  }

  private static Document document(int id, Product product) {
    return Document.of(Integer.toString(id))
        .text("title", product.title())
        .tag("brand", product.brand())
        .tag("colour", product.colour())
        .tag("size", product.size())
        .number("price", product.price());
  }

  private Product product() {
    return new Product(
        "新款"
            + Stream.generate(this::word)
                .limit(4L + random.nextInt(5))
                .collect(Collectors.joining()),
        BRANDS.get(skewed(BRANDS.size())),
        "colour" + random.nextInt(8),
        "size" + random.nextInt(4),
        random.nextInt(10_000));
  }

  private String word() {
    return words.get(skewed(words.size()));
  }

  /** Low numbers are much the likeliest, as common words are. */
  private int skewed(int bound) {
    return (int) (bound * Math.pow(random.nextDouble(), 3));
  }
}
