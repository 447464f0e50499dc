package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Lists;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class SearchIndexTest extends Fixture {
  private static final String LARGE =
      IntStream.range(0, 150_000).mapToObj(n -> "w" + n % 30_000).collect(Collectors.joining(" "));

  record Product(String name, long stock) {}

  @Test
  void readsWriteNothing() {
    SearchIndex index = SearchIndex.of(recipes, "none");
    assertThat(index.search("anything").hits()).isEmpty();
    assertThat(index.delete("a")).isFalse();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aValueThatNoLongerDecodesSpoilsOnlyItself() {
    SearchIndex index = SearchIndex.of(recipes, "shop");
    index.putAll(
        List.of(
            Document.of("a}:{").value(new Product("pen", Long.MAX_VALUE), Product.class),
            Document.of("b").value("[")));
    List<Hit> hits = index.search("").hits();
    assertThat(hits.get(0).value(Product.class)).contains(new Product("pen", Long.MAX_VALUE));
    assertThatThrownBy(() -> hits.get(1).value(Product.class))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("document b");
  }

  @Test
  void badInputIsRefusedBeforeAnythingIsSent() {
    assertThatThrownBy(() -> Document.of("a").number("id", Long.MAX_VALUE))
        .hasMessageContaining("number id");
    assertThatThrownBy(() -> Document.of("a").number("price", Double.NaN))
        .hasMessageContaining("finite");
    assertThatThrownBy(() -> Query.all().after("AQID")).hasMessageContaining("cursor");
    assertThatThrownBy(
            () ->
                SearchIndex.of(recipes, "i")
                    .putAll(
                        List.of(
                            Document.of("a"), Document.of("b").text("body", "x".repeat(17 << 20)))))
        .hasMessageContaining("document b");
    assertThat(keys()).isEmpty();
  }

  @Test
  void searchesSeeWholeWritesWhileSeveralClientsWriteAndCompact() throws Exception {
    SearchIndex seed = SearchIndex.of(recipes, "busy");
    IntFunction<List<Document>> own =
        writer ->
            IntStream.range(0, 200)
                .mapToObj(
                    n ->
                        Document.of(writer + "-" + n)
                            .text("body", "common filler " + n)
                            .value("x".repeat(200)))
                .toList();
    IntStream.range(0, 3).forEach(writer -> seed.putAll(own.apply(writer)));
    CountDownLatch writing = new CountDownLatch(3);
    Background.inParallel(
        5,
        thread -> {
          SearchIndex index = SearchIndex.builder(client(), "busy").cacheBytes(0).build();
          while (thread >= 3 && writing.getCount() > 0) {
            assertThat(index.search("common").total()).isEqualTo(600);
          }
          try {
            for (int round = 0; thread < 3 && round < 80; round++) {
              if (round % 10 == 0) {
                index.putAll(own.apply(thread));
              }
              index.put(Document.of(thread + "-0").text("body", "common t" + thread + "r" + round));
              assertThat(seed.search("t" + thread + "r" + round).ids())
                  .containsExactly(thread + "-0");
              assertThat(seed.search("t" + thread + "r" + (round + 79) % 80).total()).isZero();
            }
          } finally {
            writing.countDown();
          }
        });
  }

  @Test
  void anIndexRewrittenAHundredTimesStaysWithinTwiceItsSize() {
    SearchIndex index = SearchIndex.of(recipes, "rewritten");
    Random random = new Random(3);
    List<Document> documents =
        IntStream.range(0, 200)
            .mapToObj(
                n ->
                    Document.of("d" + n)
                        .text(
                            "body",
                            random
                                .ints(40, 0, 2000)
                                .mapToObj(Integer::toString)
                                .collect(Collectors.joining(" "))))
            .collect(Collectors.toCollection(ArrayList::new));
    index.putAll(documents);
    long fresh = storedBytes();
    for (int round = 0; round < 100; round++) {
      Collections.shuffle(documents, random);
      Lists.partition(documents, round % 25 == 0 ? 1 : 40).forEach(index::putAll);
      assertThat(storedBytes()).isLessThan(2 * fresh);
    }
    index.deleteAll(Lists.transform(documents, Document::id));
    assertThat(storedBytes()).isLessThan(fresh / 10);
  }

  @Test
  void aLargePutIsInvisibleUntilItsLastStep() throws Exception {
    SearchIndex index = SearchIndex.of(recipes, "large");
    // Loads the scripts, so that the reply held below is not a NOSCRIPT.
    index.put(Document.of("a").text("body", LARGE));
    index.put(Document.of("a").text("body", "old"));
    long before = storedBytes();
    FaultProxy proxy = proxy();
    SearchIndex slow =
        SearchIndex.of(client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(60))), "large");
    FaultProxy.Trap firstPages = proxy.holdReplyTo("\5" + "10001");
    Background<Boolean> put =
        Background.start(
            () -> {
              slow.put(Document.of("a").text("body", LARGE));
              return true;
            });
    firstPages.awaitSprung();
    assertThat(storedBytes()).isGreaterThan(before + 200_000);
    assertThat(index.search("old +w7").ids()).containsExactly("a");
    assertThat(index.search("w7").total()).isZero();
    firstPages.release();
    put.join();
    assertThat(index.search("\"w7 w8\" -old").ids()).containsExactly("a");
  }

  @Test
  void laterWritersClearUpAfterACrashedUpload() {
    try (EmbeddedRedis server = EmbeddedRedis.start();
        Jedis direct = new Jedis(server.uri());
        Recipes own = Recipes.connect(server.uri())) {
      SearchIndex index = SearchIndex.of(own, "crash");
      index.put(Document.of("a").text("body", "old"));
      String key = direct.keys("*:search:*}:*").iterator().next();
      Upload upload =
          new Upload(
              new Partition(
                  own.backend(),
                  own.backend()
                      .key("search", "crash", "0")
                      .part(key.substring(key.lastIndexOf(':') + 1))),
              false);
      assertThat(upload.claim(call -> call.arg(true))).isTrue();
      assertThat(
              upload.send(
                  Inversion.of(
                      List.of(Document.of("a").text("body", LARGE).draft(own.backend())),
                      Analysis.of(Language.ENGLISH)),
                  Script.load(Upload.class, "commit", Effect.ONCE)))
          .isPresent();
      assertThat(direct.hlen(key)).isGreaterThan(64);
      server.advanceClock(ofMinutes(2));
      IntStream.range(0, 16).forEach(n -> index.put(Document.of("b")));
      assertThat(direct.hlen(key)).isLessThan(20);
      assertThat(index.search("old").total()).isOne();
    }
  }

  @Test
  void aLostReplyAppliesOnce() {
    FaultProxy proxy = proxy();
    SearchIndex index = SearchIndex.of(client(proxy.uri()), "lossy");
    index.put(Document.of("gone"));
    FaultProxy.Trap trap = proxy.dropReplyTo("#gone");
    assertThat(index.delete("gone")).isTrue();
    assertThat(trap.hasSprung()).isTrue();
    assertThat(index.size()).isZero();
  }

  @Test
  void aClientForgetsWritesThatRedisHasLost() {
    SearchIndex index = SearchIndex.of(recipes, "restored");
    index.put(Document.of("a"));
    byte[] key = partitionKeys().get(0).getBytes(UTF_8);
    Map<byte[], byte[]> backup = jedis.hgetAll(key);
    index.delete("a");
    assertThat(index.size()).isZero();
    jedis.del(key);
    jedis.hset(key, backup);
    index.put(Document.of("b"));
    assertThat(index.search("").ids()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aRebuildIsSwitchedToInOneStep(int partitions) throws Exception {
    Function<String, List<Document>> edition =
        word ->
            IntStream.range(0, 40)
                .mapToObj(n -> Document.of("d" + n).text("body", word).tag("edition", word))
                .toList();
    SearchIndex index = SearchIndex.builder(recipes, "live").partitions(partitions).build();
    SearchIndex other = SearchIndex.builder(client(), "live").partitions(partitions).build();
    SearchIndex idle = SearchIndex.builder(client(), "live").partitions(partitions).build();
    idle.putAll(edition.apply("first"));
    AtomicBoolean done = new AtomicBoolean();
    Background<Boolean> reader =
        Background.start(
            () -> {
              while (!done.get()) {
                assertThat(
                        other.search(Query.all().countTags("edition")).counts("edition").values())
                    .containsExactly(40L);
              }
              return true;
            });
    for (int round = 0; round < 10; round++) {
      try (Rebuild rebuild = index.rebuild()) {
        other.rebuilding().orElseThrow().putAll(edition.apply("e" + round));
        assertThat(other.search("e" + round).total()).isZero();
        rebuild.switchOver();
      }
      assertThat(other.search("e" + round).total()).isEqualTo(40);
    }
    done.set(true);
    reader.join();
    idle.put(Document.of("late"));
    assertThat(index.size()).isEqualTo(41);
    assertThat(partitionKeys()).hasSize(partitions);
    index.drop();
    assertThat(keys()).noneMatch(key -> key.contains(":search:"));
    assertThat(other.size()).isZero();
  }

  @Test
  void otherSettingsAreRefusedUntilARebuild() {
    SearchIndex.of(recipes, "i").put(Document.of("a"));
    SearchIndex french = SearchIndex.builder(recipes, "i").language(Language.FRENCH).build();
    assertThatThrownBy(french::size)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("ENGLISH", "FRENCH");
    try (Rebuild first = french.rebuild();
        Rebuild second = french.rebuild()) {
      assertThatThrownBy(() -> first.index().put(Document.of("b")))
          .isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(first::switchOver).isInstanceOf(IllegalStateException.class);
      second.switchOver();
    }
    assertThat(french.size()).isZero();
  }

  @Test
  void aClientWithTheOldSettingsWritesToARebuildWithNewOnes() {
    SearchIndex old = SearchIndex.of(client(), "i");
    old.put(Document.of("a"));
    SearchIndex french =
        SearchIndex.builder(recipes, "i").language(Language.FRENCH).partitions(3).build();
    List<Document> late =
        IntStream.range(0, 9).mapToObj(n -> Document.of("d" + n).text("body", "chevaux")).toList();
    try (Rebuild rebuild = french.rebuild()) {
      old.rebuilding().orElseThrow().putAll(late);
      rebuild.switchOver();
    }
    assertThat(french.search("cheval").total()).isEqualTo(9);
    assertThat(french.deleteAll(Lists.transform(late, Document::id))).isEqualTo(9);
    assertThatThrownBy(old::size).isInstanceOf(RefusedException.class);
  }

  @Test
  void searchesInAnOutageDoNotSpendTheirTimeLimitsInTurn() throws Exception {
    FaultProxy proxy = proxy();
    Backend backend = client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(1))).backend();
    Partition partition = new Partition(backend, backend.key("search", "down", "0"));
    proxy.block();
    Set<Throwable> attempts = ConcurrentHashMap.newKeySet();
    Background.inParallel(
        16,
        thread -> {
          Throwable failure = catchThrowable(partition::sync);
          assertThat(failure).isInstanceOf(UnavailableException.class);
          attempts.add(
              failure.getCause() instanceof UnavailableException shared ? shared : failure);
        });
    assertThat(attempts).hasSizeLessThan(8);
  }

  private List<String> partitionKeys() {
    return keys().stream().filter(key -> key.matches(".*:search:.*}:.*")).toList();
  }

  private long storedBytes() {
    return partitionKeys().stream()
        .flatMap(key -> jedis.hgetAll(key.getBytes(UTF_8)).entrySet().stream())
        .mapToLong(field -> field.getKey().length + field.getValue().length)
        .sum();
  }
}
