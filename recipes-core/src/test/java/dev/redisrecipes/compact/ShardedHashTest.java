package dev.redisrecipes.compact;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.CodecException;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardedHashTest extends Fixture {
  static Map<String, String> pairs(int from, int to) {
    return IntStream.range(from, to)
        .boxed()
        .collect(Collectors.toMap(i -> "key" + i, i -> "value" + i));
  }

  private static ShardedHash<String> open(Recipes client) {
    return ShardedHash.builder(client, "h", String.class).partitions(2).build();
  }

  @Test
  void twoClientsFollowAHashMapThroughSplitsAndAClear() {
    List<ShardedHash<String>> handles = List.of(open(recipes), open(client()));
    Map<String, String> model = new HashMap<>();
    Random random = new Random(1);
    Supplier<String> keys =
        () -> random.nextInt(1500) + (random.nextInt(9) == 0 ? "é".repeat(40) : "");
    Supplier<String> values = () -> "v".repeat(random.nextInt(80));
    for (int step = 0; step < 3000; step++) {
      ShardedHash<String> hash = handles.get(random.nextInt(2));
      String key = keys.get();
      String value = values.get();
      switch (random.nextInt(7)) {
        case 0 -> assertThat(hash.put(key, value)).isEqualTo(model.put(key, value) == null);
        case 1 ->
            assertThat(hash.putIfAbsent(key, value))
                .isEqualTo(model.putIfAbsent(key, value) == null);
        case 2 -> assertThat(hash.remove(key)).isEqualTo(model.remove(key) != null);
        case 3 -> assertThat(hash.contains(key)).isEqualTo(model.containsKey(key));
        case 4 -> {
          Map<String, String> some = new HashMap<>();
          IntStream.range(0, 8).forEach(i -> some.put(keys.get(), values.get()));
          int before = model.size();
          model.putAll(some);
          assertThat(hash.putAll(some)).isEqualTo(model.size() - before);
        }
        default -> assertThat(hash.get(key)).isEqualTo(Optional.ofNullable(model.get(key)));
      }
      if (step % 500 == 499) {
        assertThat(hash.size()).isEqualTo(model.size());
        assertThat(hash.entries().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
            .isEqualTo(model);
        assertThat(hash.getAll(model.keySet())).isEqualTo(model);
      }
      if (step == 1700) {
        hash.clear();
        model.clear();
        assertThat(keys()).singleElement().asString().endsWith(":settings");
      }
    }
    handles.get(0).delete();
    assertThat(keys()).isEmpty();
  }

  @Test
  void pagesMeetEachKeyOnceWhileShardsSplit() {
    ShardedHash<String> hash = open(recipes);
    hash.putAll(pairs(0, 500));
    ShardedHash<String> other = open(client());
    List<String> seen = new ArrayList<>();
    int next = 500;
    for (Optional<String> cursor = Optional.of(""); cursor.isPresent(); next += 100) {
      Page<Map.Entry<String, String>> page = hash.page(70, cursor.get());
      page.items().forEach(entry -> seen.add(entry.getKey()));
      other.putAll(pairs(next, Math.max(next, Math.min(next + 100, 2500))));
      cursor = page.next();
    }
    assertThat(seen).doesNotHaveDuplicates().containsAll(pairs(0, 500).keySet());
    assertThatThrownBy(() -> hash.page(1, "-1")).hasMessageContaining("cursor");
  }

  @Test
  void anyBytesComeBackThoughTheyLookLikeMarks() {
    ShardedHash<byte[]> hash =
        ShardedHash.builder(recipes, "b", byte[].class).partitions(1).build();
    List<byte[]> values =
        List.of(
            new byte[0],
            new byte[] {-1},
            new byte[64],
            new byte[65],
            new byte[300_000],
            new byte[400_000]);
    values.forEach(value -> hash.put("of" + value.length, value));
    assertThat(hash.getAll(values.stream().map(value -> "of" + value.length).toList()).values())
        .containsExactlyElementsOf(values);
    assertThat(hash.get("of1")).contains(new byte[] {-1});
    assertThatThrownBy(() -> hash.put("", new byte[0])).hasMessageContaining("key is empty");
  }

  @Test
  void incrementsAreExactAndRefuseOverflow() {
    ShardedHash<Long> counts = ShardedHash.of(recipes, "counts", Long.class);
    assertThat(counts.increment("a", Long.MAX_VALUE - 2)).isEqualTo(Long.MAX_VALUE - 2);
    assertThat(counts.increment("a", 1)).isEqualTo(Long.MAX_VALUE - 1);
    assertThatThrownBy(() -> counts.increment("a", 2))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("overflow");
    assertThat(counts.get("a")).contains(Long.MAX_VALUE - 1);
    ShardedHash<String> text = ShardedHash.of(recipes, "counts", String.class);
    text.put("b", "x".repeat(100));
    assertThatThrownBy(() -> counts.increment("b", 1)).hasMessageContaining("no whole number");
    assertThatThrownBy(() -> counts.get("b"))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("b in counts");
    assertThat(counts.page(10).items())
        .extracting(Map.Entry::getKey)
        .containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void racingIncrementsSurviveSplits() throws Exception {
    Background.inParallel(
        4,
        thread -> {
          ShardedHash<Long> counts =
              ShardedHash.builder(client(), "c", Long.class).partitions(1).build();
          IntStream.range(0, 500).forEach(i -> counts.increment("key" + i, 1));
        });
    assertThat(
            ShardedHash.builder(recipes, "c", Long.class)
                .partitions(1)
                .build()
                .entries()
                .map(Map.Entry::getValue))
        .hasSize(500)
        .containsOnly(4L);
  }

  @Test
  void writersThatAreCutOffMidwayLoseAndReviveNothing() throws Exception {
    Growth.check(
        open(recipes),
        writer -> {
          FaultProxy proxy = proxy();
          ShardedHash<String> hash =
              open(client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(2))));
          proxy.dropRepliesAtRandom(writer, 0.02);
          return hash;
        },
        () -> {});
  }

  @Test
  void aLostReplyIsAnUnknownOutcome() {
    FaultProxy proxy = proxy();
    ShardedHash<Long> counts = ShardedHash.of(client(proxy.uri()), "c", Long.class);
    counts.increment("a", 1);
    proxy.dropReplyTo("increment");
    assertThatThrownBy(() -> counts.increment("a", 1)).isInstanceOf(OutcomeUnknownException.class);
    assertThat(counts.get("a")).contains(2L);
  }

  @Test
  void aShardThatWasDeletedByHandIsNamed() {
    ShardedHash<String> hash =
        ShardedHash.builder(recipes, "h", String.class).partitions(1).build();
    hash.put("a", "b");
    jedis.del(redis.namespace() + ":hash:{h|0}:1");
    assertThatThrownBy(() -> hash.get("a")).hasMessageContaining("{h|0}:1 is missing");
    assertThatThrownBy(() -> hash.keys().toList()).hasMessageContaining("{h|0}:1 is missing");
  }

  @Test
  void otherPartitionsAreRefused() {
    open(recipes).put("a", "b");
    assertThatThrownBy(() -> ShardedHash.of(recipes, "h", String.class).get("a"))
        .hasMessageContainingAll("partitions=2", "partitions=16");
  }

  @Test
  void aHashThatIsWrittenAfterItsDeletionStoresItsSettingsAgain() {
    ShardedHash<String> hash = open(recipes);
    hash.put("a", "b");
    hash.delete();
    hash.put("a", "b");
    assertThatThrownBy(() -> ShardedHash.of(client(), "h", String.class).get("a"))
        .hasMessageContaining("partitions=2");
  }

  @Test
  void aClearThatFailsMidwayIsAnUnknownOutcomeAndCanBeRepeated() {
    ShardedHash<String> hash = open(recipes);
    hash.putAll(pairs(0, 20));
    String splits = redis.namespace() + ":hash:{h|1}:splits";
    jedis.sadd(splits, "of the wrong type");
    assertThatThrownBy(hash::clear).isInstanceOf(OutcomeUnknownException.class);
    jedis.del(splits);
    hash.clear();
    assertThat(keys()).singleElement().asString().endsWith(":settings");
  }
}
