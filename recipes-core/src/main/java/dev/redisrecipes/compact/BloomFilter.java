package dev.redisrecipes.compact;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.StoredSettings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A set that may wrongly say that it has an item, but never that it lacks one, in about ten bits an
 * item at 1%.
 *
 * <ul>
 *   <li><b>Atomic.</b> All of an item's bits are in one key, and are set or read by one command.
 *   <li><b>Failures.</b> An add is sent once and not confirmed by a replica. After an {@link
 *       OutcomeUnknownException} it is safe to add again.
 *   <li><b>Slots.</b> It is split over keys of up to 512 KiB, each in a slot of its own. None has a
 *       TTL.
 *   <li><b>Size.</b> The expected size and the error rate are stored with it. Past that size the
 *       rate rises, as {@link #fill} shows.
 * </ul>
 */
public final class BloomFilter {
  /** With a spare byte and Redis's header, this just fills an allocation of 512 KiB. */
  private static final long MOST_BITS_A_KEY = ((512 << 10) - 32) * 8L;

  /** In a very small filter the rate depends too much on the luck of its items. */
  private static final long LEAST_BITS = 1024;

  private static final int MOST_BITS_A_CALL = 4000;

  /**
   * How full a filter is.
   *
   * @param estimatedItems about how many distinct items were added
   * @param shareOfBitsSet from 0 to 1; about a half at the expected size
   * @param errorRate the chance just now that an absent item is taken for present
   */
  public record Fill(long estimatedItems, double shareOfBitsSet, double errorRate) {}

  private record Item(int position, long seed) {}

  private final Backend backend;
  private final String name;
  private final StoredSettings settings;
  private final int hashes;
  private final int keys;
  private final long bitsInKey;

  private BloomFilter(Backend backend, String name, long expectedItems, double errorRate) {
    Limits.between(expectedItems, 1, 10_000_000_000L, "expected size");
    checkArgument(
        errorRate >= 1e-12 && errorRate <= 0.5,
        "The error rate must be from 1e-12 to 0.5, but is %s",
        errorRate);
    this.backend = backend;
    this.name = name;
    // StrictMath, so that every JVM lays the filter out alike.
    this.hashes = (int) Math.round(-StrictMath.log(errorRate) / StrictMath.log(2));
    double bits =
        Math.max(
            LEAST_BITS,
            -hashes * expectedItems / StrictMath.log1p(-StrictMath.pow(errorRate, 1.0 / hashes)));
    this.keys = (int) Math.ceil(bits / MOST_BITS_A_KEY);
    this.bitsInKey = (long) Math.ceil(bits / keys);
    this.settings =
        StoredSettings.of(
            backend,
            backend.key("bloom", name).part("settings"),
            Map.of(
                "expectedItems",
                expectedItems,
                "errorRate",
                new BigDecimal(errorRate)
                    .round(new MathContext(6))
                    .stripTrailingZeros()
                    .toPlainString(),
                "bits",
                keys * bitsInKey,
                "hashes",
                hashes));
  }

  /**
   * The filter of this name, which errs for about this share of absent items once it has the
   * expected count.
   */
  public static BloomFilter of(Recipes recipes, String name, long expectedItems, double errorRate) {
    return new BloomFilter(recipes.backend(), name, expectedItems, errorRate);
  }

  /** Returns true if the item is surely new, and false if it may have been added before. */
  @CanIgnoreReturnValue
  public boolean add(String item) {
    return addAll(Collections.singletonList(item)) > 0;
  }

  /** Returns how many items are surely new. */
  @CanIgnoreReturnValue
  public long addAll(Collection<String> items) {
    return (long) items.size() - run(items, true).cardinality();
  }

  /** False means that the item was never added. */
  public boolean mightContain(String item) {
    return run(Collections.singletonList(item), false).get(0);
  }

  /** The answer for each item, in their order here. */
  public List<Boolean> mightContainEach(List<String> items) {
    BitSet present = run(items, false);
    return IntStream.range(0, items.size()).mapToObj(present::get).toList();
  }

  /** Estimates how full it is from the bits that are set. */
  public Fill fill() {
    settings.beforeRead();
    double items = 0;
    double share = 0;
    double errorRate = 0;
    for (Reply count : onEachKey(Effect.READ, "BITCOUNT")) {
      double set = (double) count.asLong() / bitsInKey;
      items -= Math.log1p(-set) * bitsInKey / hashes;
      share += set;
      errorRate += Math.pow(set, hashes);
    }
    return new Fill(Math.round(items), share / keys, errorRate / keys);
  }

  /** Forgets every item, key by key. */
  public void clear() {
    settings.beforeRead();
    onEachKey(Effect.WRITE, "UNLINK");
  }

  @CanIgnoreReturnValue
  private List<Reply> onEachKey(Effect effect, String command) {
    return backend.runAll(
        IntStream.range(0, keys)
            .mapToObj(key -> Call.command(effect, command).key(key(key)))
            .toList());
  }

  /** The positions of the items that had all their bits. */
  private BitSet run(Collection<String> items, boolean adding) {
    Map<Integer, List<Item>> byKey = new HashMap<>();
    int position = 0;
    for (String item : items) {
      ByteBuffer hash =
          ByteBuffer.wrap(
              Hashing.murmur3_128().hashBytes(Payloads.encode(Codec.text(), item)).asBytes());
      byKey
          .computeIfAbsent(Math.floorMod(hash.getLong(), keys), key -> new ArrayList<>())
          .add(new Item(position++, hash.getLong()));
    }
    List<Map.Entry<Integer, List<Item>>> batches = new ArrayList<>();
    byKey.forEach(
        (key, all) ->
            Lists.partition(all, MOST_BITS_A_CALL / hashes)
                .forEach(some -> batches.add(Map.entry(key, some))));
    if (adding) {
      settings.beforeWrite();
    } else {
      settings.beforeRead();
    }
    List<Reply> replies =
        backend.runAll(
            Lists.transform(batches, batch -> call(batch.getKey(), batch.getValue(), adding)));
    BitSet present = new BitSet();
    for (int i = 0; i < batches.size(); i++) {
      Iterator<Reply> bits = replies.get(i).items().iterator();
      for (Item item : batches.get(i).getValue()) {
        long set = 0;
        for (int hash = 0; hash < hashes; hash++) {
          set += bits.next().asLong();
        }
        present.set(item.position(), set == hashes);
      }
    }
    return present;
  }

  private Call call(int key, List<Item> items, boolean adding) {
    Call call =
        (adding ? Call.command(Effect.WRITE, "BITFIELD") : Call.command(Effect.READ, "BITFIELD_RO"))
            .key(key(key));
    for (Item item : items) {
      for (int hash = 0; hash < hashes; hash++) {
        long bit = Math.floorMod(splitMix(item.seed(), hash), bitsInKey);
        call.arg(adding ? "SET" : "GET").arg("u1").arg(bit);
        if (adding) {
          call.arg(true);
        }
      }
    }
    // Clearing a spare last bit makes the string at its full length, since Redis doubles one that
    // grows.
    return adding ? call.arg("SET").arg("u1").arg(bitsInKey).arg(false) : call;
  }

  /**
   * An output of SplitMix64. Unlike sums of two hashes, these stay independent in a small filter.
   */
  private static long splitMix(long seed, int index) {
    long state = seed + (index + 1) * 0x9E3779B97F4A7C15L;
    state = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
    state = (state ^ (state >>> 27)) * 0x94D049BB133111EBL;
    return state ^ (state >>> 31);
  }

  private Key key(int index) {
    return backend.key("bloom", name, Integer.toString(index));
  }
}
