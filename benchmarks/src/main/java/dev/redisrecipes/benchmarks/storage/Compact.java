package dev.redisrecipes.benchmarks.storage;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.compact.ShardedHash;
import dev.redisrecipes.compact.ShardedSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import redis.clients.jedis.Jedis;

/** The memory of sharded collections against plain ones. */
public final class Compact implements Scenario {
  @Override
  public void run(Bench bench) {
    for (int count : bench.isQuick() ? List.of(1_000_000) : List.of(1_000_000, 10_000_000)) {
      pairs(bench, count);
      // An odd multiplier gives distinct numbers all over the range.
      integers(bench, count, "64-bit", i -> i * 0x9E3779B97F4A7C15L);
    }
    integers(bench, 1_000_000, "32-bit", i -> (int) (i * 0x9E3779B1L));
  }

  private static void pairs(Bench bench, int count) {
    Function<List<Long>, Map<String, String>> pairs =
        some -> some.stream().collect(Collectors.toMap(i -> "user" + i, i -> "v" + i));
    double plain =
        Memory.bytesEach(
            bench,
            "plain hash",
            count,
            plainly(bench, (jedis, some) -> jedis.hset("plain", pairs.apply(some))));
    double ours =
        load(
            bench,
            "ShardedHash",
            count,
            (recipes, some) ->
                ShardedHash.of(recipes, "h", String.class).putAll(pairs.apply(some)));
    System.out.printf(Locale.ROOT, "Ratio: %.2fx%n%n", ours / plain);
  }

  private static void integers(Bench bench, int count, String width, LongUnaryOperator member) {
    double plain =
        Memory.bytesEach(
            bench,
            "plain set, " + width,
            count,
            plainly(
                bench,
                (jedis, some) ->
                    jedis.sadd(
                        "plain",
                        some.stream()
                            .map(i -> Long.toString(member.applyAsLong(i)))
                            .toArray(String[]::new))));
    double ours =
        load(
            bench,
            "ShardedSet, " + width,
            count,
            (recipes, some) ->
                ShardedSet.of(recipes, "s", Long.class)
                    .addAll(Lists.transform(some, member::applyAsLong)));
    System.out.printf(Locale.ROOT, "Ratio: %.2fx%n%n", ours / plain);
  }

  private static BiConsumer<Recipes, List<Long>> plainly(
      Bench bench, BiConsumer<Jedis, List<Long>> loader) {
    return (recipes, some) -> {
      try (Jedis jedis = new Jedis(bench.uri(), 60_000)) {
        loader.accept(jedis, some);
      }
    };
  }

  private static double load(
      Bench bench, String title, int count, ToLongBiFunction<Recipes, List<Long>> adder) {
    return Memory.bytesEach(
        bench,
        title,
        count,
        (recipes, some) ->
            checkState(adder.applyAsLong(recipes, some) == some.size(), "An entry was not new"));
  }
}
