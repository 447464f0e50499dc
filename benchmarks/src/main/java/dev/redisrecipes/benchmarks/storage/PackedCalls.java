package dev.redisrecipes.benchmarks.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.compact.BloomFilter;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.counters.ActivityBitmap;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.BitOP;

/** The calls of the locations, the activity bitmap and the Bloom filter. */
public final class PackedCalls extends MainCalls {
  private static final Location HOME = Location.of("US", "CA");

  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    return Stream.of(
            locationCalls(recipes, jedis, entries),
            activityCalls(recipes, jedis, entries),
            filterCalls(recipes, jedis, entries))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Pair> locationCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    LocationStore homes = LocationStore.of(recipes, "homes");
    homes.setAll(Maps.toMap(LongStream.range(0, entries).iterator(), id -> HOME));
    jedis.set("homes", "ab".repeat(entries));
    byte[] bare = "homes".getBytes(UTF_8);
    return List.of(
        new Pair(
            "LocationStore.get",
            i -> homes.get(i).equals(Optional.of(HOME)),
            "GETRANGE",
            i -> jedis.getrange("homes", 2L * i, 2L * i + 1).equals("ab")),
        new Pair(
            "LocationStore.getAll",
            i -> homes.getAll(ids(i)).size() == 10,
            "BITFIELD_RO",
            i -> !jedis.bitfieldReadonly("homes", fields(ids(i), "GET u16 #%")).contains(0L)),
        new Pair(
            "LocationStore.set",
            act(i -> homes.set(i, HOME)),
            "SETRANGE",
            i -> jedis.setrange("homes", 2L * i, "ab") > 0),
        new Pair(
            "LocationStore.count",
            i -> homes.count().total() == entries,
            "GET",
            i -> countPairs(jedis.get(bare))[0x6162] == entries),
        new Pair(
            "LocationStore.size",
            i -> homes.size() == entries,
            "STRLEN",
            i -> jedis.strlen("homes") == 2L * entries),
        new Pair(
            "LocationStore.removeAll, setAll",
            act(
                i -> {
                  homes.removeAll(ids(i));
                  homes.setAll(Maps.toMap(ids(i), id -> HOME));
                }),
            "BITFIELD; BITFIELD",
            act(
                i -> {
                  jedis.bitfield("homes", fields(ids(i), "SET u16 #% 0"));
                  jedis.bitfield("homes", fields(ids(i), "SET u16 #% 24930"));
                })));
  }

  private static List<Pair> activityCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    ActivityBitmap activity = ActivityBitmap.of(recipes, "app");
    LocalDate today = activity.today();
    LocalDate before = today.minusDays(1);
    for (LocalDate day : List.of(today, before)) {
      activity.markAll(day, LongStream.range(0, entries).boxed().toList());
    }
    jedis.set("today".getBytes(UTF_8), allSet(entries));
    jedis.set("before".getBytes(UTF_8), allSet(entries));
    return List.of(
        new Pair(
            "ActivityBitmap.mark",
            i -> !activity.mark(today, i),
            "SETBIT",
            i -> jedis.setbit("today", i, true)),
        new Pair(
            "ActivityBitmap.markAll",
            i -> activity.markAll(today, ids(i)) == 0,
            "BITFIELD",
            i -> !jedis.bitfield("today", fields(ids(i), "SET u1 % 1")).contains(0L)),
        new Pair(
            "ActivityBitmap.wasActive",
            i -> activity.wasActive(today, i),
            "GETBIT",
            i -> jedis.getbit("today", i)),
        new Pair(
            "ActivityBitmap.count",
            i -> activity.count(today) == entries,
            "BITCOUNT",
            i -> jedis.bitcount("today") == entries),
        new Pair(
            "ActivityBitmap.countAny",
            i -> activity.countAny(before, today) == entries,
            "BITOP, BITCOUNT, DEL",
            i ->
                inMulti(
                    jedis,
                    all -> {
                      all.bitop(BitOP.OR, "either", "today", "before");
                      all.bitcount("either");
                      all.del("either");
                    })),
        new Pair(
            "ActivityBitmap.retention",
            i -> activity.retention(before, today).returned() == entries,
            "BITOP, two BITCOUNT, DEL",
            i ->
                inMulti(
                    jedis,
                    all -> {
                      all.bitop(BitOP.AND, "both", "today", "before");
                      all.bitcount("both");
                      all.bitcount("before");
                      all.del("both");
                    })),
        new Pair(
            "ActivityBitmap.unmark, mark",
            act(
                i -> {
                  activity.unmark(today, i);
                  activity.mark(today, i);
                }),
            "SETBIT; SETBIT",
            act(
                i -> {
                  jedis.setbit("today", i, false);
                  jedis.setbit("today", i, true);
                })));
  }

  private static List<Pair> filterCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    BloomFilter filter = BloomFilter.of(recipes, "b", entries, 0.01);
    filter.addAll(IntStream.range(0, entries).mapToObj(i -> "key" + i).toList());
    jedis.set("bloom".getBytes(UTF_8), allSet(10 * entries));
    IntFunction<List<String>> items = i -> ten(i, each -> "key" + each);
    Function<List<String>, List<Long>> bits =
        some ->
            some.stream()
                .flatMap(
                    item ->
                        new SplittableRandom(item.hashCode()).longs(7, 0, 10L * entries).boxed())
                .toList();
    return List.of(
        new Pair(
            "BloomFilter.mightContain",
            i -> filter.mightContain("key" + i),
            "BITFIELD_RO",
            i ->
                !jedis
                    .bitfieldReadonly("bloom", fields(bits.apply(List.of("key" + i)), "GET u1 %"))
                    .contains(0L)),
        new Pair(
            "BloomFilter.mightContainEach",
            i -> !filter.mightContainEach(items.apply(i)).contains(false),
            "BITFIELD_RO",
            i ->
                !jedis
                    .bitfieldReadonly("bloom", fields(bits.apply(items.apply(i)), "GET u1 %"))
                    .contains(0L)),
        new Pair(
            "BloomFilter.add",
            i -> !filter.add("key" + i),
            "BITFIELD",
            i ->
                !jedis
                    .bitfield("bloom", fields(bits.apply(List.of("key" + i)), "SET u1 % 1"))
                    .contains(0L)),
        new Pair(
            "BloomFilter.addAll",
            i -> filter.addAll(items.apply(i)) == 0,
            "BITFIELD",
            i ->
                !jedis
                    .bitfield("bloom", fields(bits.apply(items.apply(i)), "SET u1 % 1"))
                    .contains(0L)),
        new Pair(
            "BloomFilter.fill",
            i -> filter.fill().estimatedItems() > 0,
            "BITCOUNT",
            i -> jedis.bitcount("bloom") > 0));
  }

  private static List<Long> ids(int entry) {
    return ten(entry, each -> (long) each);
  }

  /** The words of an operation for each offset, which stands in for its {@code %}. */
  private static String[] fields(List<Long> offsets, String operation) {
    String[] template = operation.split(" ", -1);
    String[] words = new String[offsets.size() * template.length];
    for (int i = 0; i < words.length; i++) {
      String word = template[i % template.length];
      words[i] =
          word.endsWith("%")
              ? word.replace("%", offsets.get(i / template.length).toString())
              : word;
    }
    return words;
  }

  private static byte[] allSet(int bits) {
    byte[] bytes = new byte[bits / 8];
    Arrays.fill(bytes, (byte) -1);
    return bytes;
  }

  private static int[] countPairs(byte[] packed) {
    int[] counts = new int[1 << 15];
    for (ByteBuffer codes = ByteBuffer.wrap(packed); codes.hasRemaining(); ) {
      counts[codes.getChar()]++;
    }
    return counts;
  }
}
