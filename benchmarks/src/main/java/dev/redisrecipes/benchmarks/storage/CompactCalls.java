package dev.redisrecipes.benchmarks.storage;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.compact.BloomFilter;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.compact.ShardedHash;
import dev.redisrecipes.compact.ShardedSet;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.UnifiedJedis;

/** The main calls of the compact collections. */
public final class CompactCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) throws Exception {
    ShardedHash<String> hash = ShardedHash.of(recipes, "h", String.class);
    ShardedSet<Long> set = ShardedSet.of(recipes, "s", Long.class);
    LocationStore homes = LocationStore.of(recipes, "homes");
    BloomFilter filter = BloomFilter.of(recipes, "b", entries, 0.01);
    Location home = Location.of("US", "CA");
    for (int i = 0; i < entries; i++) {
      hash.put("key" + i, "value");
      set.add((long) i);
      homes.set(i, home);
      filter.add("key" + i);
      jedis.hset("hash", "key" + i, "value");
      jedis.sadd("set", Integer.toString(i));
      jedis.setrange("homes", 2L * i, "ab");
    }
    jedis.set("bloom", "\u007F".repeat(entries * 10 / 8));
    return List.of(
        new Pair(
            "ShardedHash.get",
            i -> hash.get("key" + i).equals(Optional.of("value")),
            "HGET",
            i -> jedis.hget("hash", "key" + i).equals("value")),
        new Pair(
            "ShardedHash.put",
            i -> !hash.put("key" + i, "value"),
            "HSET",
            i -> jedis.hset("hash", "key" + i, "value") == 0),
        new Pair(
            "ShardedSet.contains",
            i -> set.contains((long) i),
            "SISMEMBER",
            i -> jedis.sismember("set", Integer.toString(i))),
        new Pair(
            "LocationStore.get",
            i -> homes.get(i).equals(Optional.of(home)),
            "GETRANGE",
            i -> jedis.getrange("homes", 2L * i, 2L * i + 1).equals("ab")),
        new Pair(
            "BloomFilter.mightContain",
            i -> filter.mightContain("key" + i),
            "BITFIELD_RO",
            i -> !jedis.bitfieldReadonly("bloom", sevenBits(i, entries)).contains(0L)));
  }

  private static String[] sevenBits(int entry, int entries) {
    String[] words = new String[21];
    for (int i = 0; i < 7; i++) {
      words[3 * i] = "GET";
      words[3 * i + 1] = "u1";
      words[3 * i + 2] = Long.toString((entry * 31L + i * 7919L) % (entries * 10L) | 1);
    }
    return words;
  }
}
