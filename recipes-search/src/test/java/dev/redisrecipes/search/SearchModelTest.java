package dev.redisrecipes.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.redisrecipes.testing.Fixture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random documents, updates, deletes and queries, against a search by brute force. */
class SearchModelTest extends Fixture {
  private static final List<String> WORDS =
      List.of("ant", "antler", "bee", "cat", "cow", "dog", "eel", "fox", "红", "色", "裙", "鞋");

  private record Row(
      String id,
      List<String> title,
      List<String> body,
      Set<String> tags,
      Integer price,
      String name) {
    boolean has(List<String> phrase) {
      return Collections.indexOfSubList(title, phrase) >= 0
          || Collections.indexOfSubList(body, phrase) >= 0;
    }

    boolean starts(String prefix) {
      return Stream.concat(title.stream(), body.stream()).anyMatch(word -> word.startsWith(prefix));
    }

    Document document() {
      Document document =
          Document.of(id)
              .text("body", String.join(" ", body))
              .tag("kind", tags)
              .sortString("name", name)
              .value(name);
      if (!title.isEmpty()) {
        document.text("title", String.join(" ", title));
      }
      return price == null ? document : document.number("price", price);
    }
  }

  private final Map<String, Row> model = new TreeMap<>();
  private Random random;

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void agreesWithBruteForce(int partitions) {
    random = new Random(partitions);
    SearchIndex writer = SearchIndex.builder(recipes, "model").partitions(partitions).build();
    SearchIndex follower =
        SearchIndex.builder(client(), "model").partitions(partitions).cacheBytes(0).build();
    writer.putAll(rows(2500, 2500));
    for (int step = 0; step < 500; step++) {
      change(random.nextInt(4) == 0 ? follower : writer);
      if (step % 4 == 0) {
        check(random.nextBoolean() ? follower : writer);
      }
    }
    SearchIndex newcomer = SearchIndex.builder(client(), "model").partitions(partitions).build();
    SearchIndex fresh = SearchIndex.of(recipes, "fresh");
    fresh.putAll(model.values().stream().map(Row::document).toList());
    for (int i = 0; i < 20; i++) {
      check(newcomer);
      Query query = Query.anyOf(word() + " " + word() + word()).weight("title", 2).limit(30);
      assertThat(newcomer.search(query)).isEqualTo(fresh.search(query));
    }
  }

  private void change(SearchIndex index) {
    String id = "d" + random.nextInt(random.nextBoolean() ? 20 : 2600);
    switch (random.nextInt(20)) {
      case 0 -> index.putAll(rows(random.nextInt(300), 2600));
      case 1, 2, 3 -> assertThat(index.delete(id)).isEqualTo(model.remove(id) != null);
      case 4, 5, 6, 7, 8, 9, 10 -> {
        Row other = row(id);
        Update update =
            other.price() == null
                ? Update.of(id).withoutNumber("price")
                : Update.of(id).number("price", other.price());
        boolean retags = random.nextBoolean();
        assertThat(index.update(retags ? update.tag("kind", other.tags()) : update))
            .isEqualTo(model.containsKey(id));
        model.computeIfPresent(
            id,
            (key, old) ->
                new Row(
                    id,
                    old.title(),
                    old.body(),
                    retags ? other.tags() : old.tags(),
                    other.price(),
                    old.name()));
      }
      default -> index.put(rows(1, random.nextBoolean() ? 20 : 2600).get(0));
    }
  }

  private void check(SearchIndex index) {
    String a = word();
    String b = word();
    Map<String, Predicate<Row>> texts = new LinkedHashMap<>();
    texts.put("", row -> true);
    texts.put(a + " " + b, row -> row.has(List.of(a)) && row.has(List.of(b)));
    texts.put(a + " +" + b, row -> row.has(List.of(a)) || row.has(List.of(b)));
    texts.put(a + " -" + b, row -> row.has(List.of(a)) && !row.has(List.of(b)));
    texts.put('"' + a + " " + b + '"', row -> row.has(List.of(a, b)));
    texts.put("an* -\"" + a + " " + b, row -> row.starts("an") && !row.has(List.of(a, b)));
    String text = List.copyOf(texts.keySet()).get(random.nextInt(texts.size()));
    Query query = Query.parse(text).countTags("kind").limit(400);
    Predicate<Row> matches = texts.get(text);
    if (random.nextBoolean()) {
      query = query.tag("kind", "k0", "k1").between("price", 10, 60);
      matches =
          matches.and(
              row ->
                  (row.tags().contains("k0") || row.tags().contains("k1"))
                      && row.price() != null
                      && row.price() >= 10
                      && row.price() <= 60);
    }
    boolean byName = random.nextBoolean();
    query = query.sort(byName ? Sort.alphabetical("name") : Sort.descending("price"));
    List<Row> expected =
        model.values().stream()
            .filter(matches)
            .sorted(
                byName
                    ? Comparator.comparing(Row::name)
                    : Comparator.comparing(
                        Row::price, Comparator.nullsLast(Comparator.reverseOrder())))
            .toList();

    Results page = index.search(query);
    assertThat(page.total()).as(text).isEqualTo(expected.size());
    assertThat(page.counts("kind"))
        .isEqualTo(
            expected.stream()
                .flatMap(row -> row.tags().stream())
                .collect(Collectors.groupingBy(tag -> tag, Collectors.counting())));
    List<Hit> hits = new ArrayList<>(page.hits());
    while (page.next().isPresent()) {
      page = index.search(query.after(page.next().get()));
      hits.addAll(page.hits());
    }
    assertThat(Lists.transform(hits, hit -> hit.id() + hit.value(String.class).orElseThrow()))
        .as(text)
        .isEqualTo(Lists.transform(expected, row -> row.id() + row.name()));
  }

  private List<Document> rows(int count, int ids) {
    List<Row> rows = Stream.generate(() -> row("d" + random.nextInt(ids))).limit(count).toList();
    rows.forEach(row -> model.put(row.id(), row));
    return Lists.transform(rows, Row::document);
  }

  private Row row(String id) {
    Set<String> tags =
        random.ints(random.nextInt(3), 0, 4).mapToObj(n -> "k" + n).collect(Collectors.toSet());
    return new Row(
        id,
        words(3),
        words(14),
        tags,
        random.nextInt(8) == 0 ? null : random.nextInt(100),
        "n" + random.nextInt(500));
  }

  private List<String> words(int most) {
    return Stream.generate(this::word).limit(random.nextInt(most)).toList();
  }

  private String word() {
    return WORDS.get(random.nextInt(WORDS.size()));
  }
}
