package dev.redisrecipes.benchmarks.storage;

import com.google.common.collect.Maps;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.compact.ShardedHash;
import dev.redisrecipes.compact.ShardedSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.ScanParams;

/** The calls of the sharded hash and set. */
public final class ShardedCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    return Stream.concat(hashCalls(recipes, jedis, entries), setCalls(recipes, jedis, entries))
        .toList();
  }

  private static Stream<Pair> hashCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    ShardedHash<String> hash = ShardedHash.of(recipes, "h", String.class);
    ShardedHash<Long> sums = ShardedHash.of(recipes, "sums", Long.class);
    Map<String, String> all = values(IntStream.range(0, entries).mapToObj(i -> "key" + i).toList());
    hash.putAll(all);
    jedis.hset("hash", all);
    IntFunction<List<String>> keys = i -> ten(i, each -> "key" + each);
    IntFunction<List<String>> others = i -> ten(i, each -> "other" + each);
    ScanParams page = new ScanParams().count(100);
    return Stream.of(
        new Pair(
            "ShardedHash.get",
            i -> hash.get("key" + i).equals(Optional.of("value")),
            "HGET",
            i -> jedis.hget("hash", "key" + i).equals("value")),
        new Pair(
            "ShardedHash.getAll",
            i -> hash.getAll(keys.apply(i)).size() == 10,
            "HMGET",
            i -> !jedis.hmget("hash", words(keys.apply(i))).contains(null)),
        new Pair(
            "ShardedHash.contains",
            i -> hash.contains("key" + i),
            "HEXISTS",
            i -> jedis.hexists("hash", "key" + i)),
        new Pair(
            "ShardedHash.put",
            i -> !hash.put("key" + i, "value"),
            "HSET",
            i -> jedis.hset("hash", "key" + i, "value") == 0),
        new Pair(
            "ShardedHash.putIfAbsent, remove",
            act(
                i -> {
                  hash.putIfAbsent("other" + i, "value");
                  hash.remove("other" + i);
                }),
            "HSETNX; HDEL",
            act(
                i -> {
                  jedis.hsetnx("hash", "other" + i, "value");
                  jedis.hdel("hash", "other" + i);
                })),
        new Pair(
            "ShardedHash.putAll, removeAll",
            act(
                i -> {
                  hash.putAll(values(others.apply(i)));
                  hash.removeAll(others.apply(i));
                }),
            "HSET; HDEL",
            act(
                i -> {
                  jedis.hset("hash", values(others.apply(i)));
                  jedis.hdel("hash", words(others.apply(i)));
                })),
        new Pair(
            "ShardedHash.increment",
            i -> sums.increment("key" + i, 1) > 0,
            "HINCRBY",
            i -> jedis.hincrBy("sums", "key" + i, 1) > 0),
        new Pair(
            "ShardedHash.size",
            i -> hash.size() == entries,
            "HLEN",
            i -> jedis.hlen("hash") == entries),
        new Pair(
            "ShardedHash.page",
            i -> !hash.page(100).items().isEmpty(),
            "HSCAN",
            i -> !jedis.hscan("hash", "0", page).getResult().isEmpty()));
  }

  private static Stream<Pair> setCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    ShardedSet<Long> set = ShardedSet.of(recipes, "s", Long.class);
    set.addAll(LongStream.range(0, entries).boxed().toList());
    jedis.sadd(
        "set", IntStream.range(0, entries).mapToObj(Integer::toString).toArray(String[]::new));
    IntFunction<List<Long>> members = i -> ten(i, each -> (long) each);
    IntFunction<List<Long>> others = i -> ten(i, each -> -1L - each);
    ScanParams page = new ScanParams().count(100);
    return Stream.of(
        new Pair(
            "ShardedSet.contains",
            i -> set.contains((long) i),
            "SISMEMBER",
            i -> jedis.sismember("set", "" + i)),
        new Pair(
            "ShardedSet.containsEach",
            i -> !set.containsEach(members.apply(i)).contains(false),
            "SMISMEMBER",
            i -> !jedis.smismember("set", words(members.apply(i))).contains(false)),
        new Pair(
            "ShardedSet.add, remove",
            act(
                i -> {
                  set.add(-1L - i);
                  set.remove(-1L - i);
                }),
            "SADD; SREM",
            act(
                i -> {
                  jedis.sadd("set", "-" + i);
                  jedis.srem("set", "-" + i);
                })),
        new Pair(
            "ShardedSet.addAll, removeAll",
            act(
                i -> {
                  set.addAll(others.apply(i));
                  set.removeAll(others.apply(i));
                }),
            "SADD; SREM",
            act(
                i -> {
                  jedis.sadd("set", words(others.apply(i)));
                  jedis.srem("set", words(others.apply(i)));
                })),
        new Pair(
            "ShardedSet.size",
            i -> set.size() == entries,
            "SCARD",
            i -> jedis.scard("set") == entries),
        new Pair(
            "ShardedSet.page",
            i -> !set.page(100).items().isEmpty(),
            "SSCAN",
            i -> !jedis.sscan("set", "0", page).getResult().isEmpty()));
  }

  private static Map<String, String> values(List<String> keys) {
    return Maps.toMap(keys, key -> "value");
  }
}
