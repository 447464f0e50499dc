package dev.redisrecipes.compact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.compact.Rounds.Kind;
import dev.redisrecipes.compact.Rounds.Task;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A map from text to values, in shards that stay inside Redis's listpack encoding and split as they
 * fill.
 *
 * <ul>
 *   <li><b>Atomic.</b> A write of one key is one script, and so is a split. No reader, writer or
 *       crash meets half of either. Bulk forms and {@link #clear} are atomic for each key only.
 *   <li><b>Failures.</b> Reads are retried. A write is sent once and not confirmed by a replica, so
 *       a lost reply ends in {@link OutcomeUnknownException}.
 *   <li><b>Iteration.</b> A key that stays is met exactly once, however shards split meanwhile.
 *   <li><b>Slots.</b> It spreads over a fixed number of partitions, each in one slot. No key has a
 *       TTL.
 *   <li><b>Memory.</b> A key or value of over 64 bytes costs a little more than in a plain hash,
 *       and leaves the other entries compact.
 * </ul>
 */
public final class ShardedHash<T> {
  private static final int LONG_VALUES_AHEAD = 64;

  private final String name;
  private final Codec<T> codec;
  private final Shards shards;

  private ShardedHash(String name, Codec<T> codec, Shards shards) {
    this.name = name;
    this.codec = codec;
    this.shards = shards;
  }

  /** The hash of this name, in 16 partitions. */
  public static <T> ShardedHash<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  public static <T> ShardedHash<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, recipes.backend().codec(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(recipes.backend(), name, codec);
  }

  public Optional<T> get(String key) {
    return shards.read(Kind.GET, bytes(key)).map(value -> decode(key, value));
  }

  /** The entries that exist, in the order of their keys here. */
  public Map<String, T> getAll(Collection<String> keys) {
    Map<String, T> found = new LinkedHashMap<>();
    for (Task task : shards.read(Kind.GET, tasks(keys))) {
      task.found().ifPresent(value -> found.put(keyOf(task), decode(keyOf(task), value)));
    }
    return found;
  }

  public boolean contains(String key) {
    return shards.read(Kind.CONTAINS, bytes(key)).isPresent();
  }

  /** Stores a value, and returns whether the key is new. */
  @CanIgnoreReturnValue
  public boolean put(String key, T value) {
    return shards.run(Kind.PUT, task(key, value)).changedSize();
  }

  /** Stores a value if the key is new, and returns whether it was. */
  @CanIgnoreReturnValue
  public boolean putIfAbsent(String key, T value) {
    return shards.run(Kind.ADD, task(key, value)).changedSize();
  }

  /** Returns how many keys are new. */
  @CanIgnoreReturnValue
  public long putAll(Map<String, ? extends T> entries) {
    return shards.count(
        Kind.PUT,
        entries.entrySet().stream().map(entry -> task(entry.getKey(), entry.getValue())).toList());
  }

  /**
   * Adds to a value that is stored in decimal, as a {@code Long} is, and returns the sum. An absent
   * key counts as 0.
   *
   * @throws RefusedException if the value is no {@code long}, or the sum would not be
   */
  @CanIgnoreReturnValue
  public long increment(String key, long amount) {
    Reply sum =
        shards.run(Kind.INCREMENT, shards.task(bytes(key), bytes(Long.toString(amount)))).result();
    if (!sum.isArray()) {
      throw new RefusedException(
          "Cannot add "
              + amount
              + " to "
              + describe(key)
              + ": it is no whole number, or would overflow.");
    }
    return sum.get(0).asLong();
  }

  /** Returns whether the key was there. */
  @CanIgnoreReturnValue
  public boolean remove(String key) {
    return removeAll(Collections.singleton(key)) > 0;
  }

  /** Returns how many keys were there. */
  @CanIgnoreReturnValue
  public long removeAll(Collection<String> keys) {
    return shards.count(Kind.REMOVE, tasks(keys));
  }

  /** The count of entries, from one kept count for each partition. */
  public long size() {
    return shards.size();
  }

  /** Every key, read as the stream is consumed. */
  public Stream<String> keys() {
    return Streams.stream(shards.scan()).map(ShardedHash::keyOf);
  }

  /**
   * Every entry, read as the stream is consumed. {@code getValue} decodes, so a bad value spoils no
   * other.
   */
  public Stream<Map.Entry<String, T>> entries() {
    return Streams.stream(Iterators.partition(shards.scan(), LONG_VALUES_AHEAD))
        .flatMap(some -> withValues(some).stream());
  }

  /** The first 1 to 1,000 of {@link #entries}. */
  public Page<Map.Entry<String, T>> page(int limit) {
    return page(limit, "");
  }

  /** The page at a cursor. */
  public Page<Map.Entry<String, T>> page(int limit, String cursor) {
    Page<Task> page = shards.page(limit, cursor);
    return new Page<>(withValues(page.items()), page.next());
  }

  /**
   * Removes every entry in chunks. What is written meanwhile may stay, and if it fails, the rest
   * stays.
   */
  public void clear() {
    shards.clear();
  }

  /** Clears a hash that nobody uses any more, and removes its stored settings too. */
  public void delete() {
    shards.delete();
  }

  private List<Map.Entry<String, T>> withValues(List<Task> scanned) {
    shards.run(Kind.GET, scanned.stream().filter(task -> Shards.isLong(task.value)).toList());
    Map<String, byte[]> values = new LinkedHashMap<>();
    for (Task task : scanned) {
      (Shards.isLong(task.value) ? task.found() : Optional.of(task.value))
          .ifPresent(value -> values.put(keyOf(task), value));
    }
    return new ArrayList<>(
        Maps.<String, byte[], T>transformEntries(
                values, (key, value) -> decode(requireNonNull(key), requireNonNull(value)))
            .entrySet());
  }

  private Task task(String key, T value) {
    return shards.task(bytes(key), Payloads.encode(codec, value));
  }

  private List<Task> tasks(Collection<String> keys) {
    return keys.stream().map(key -> shards.task(bytes(key), Shards.NO_VALUE)).toList();
  }

  private T decode(String key, byte[] value) {
    return Payloads.decode(codec, value, () -> describe(key));
  }

  private String describe(String key) {
    return "the value of " + key + " in " + name;
  }

  private static byte[] bytes(String key) {
    return Limits.name(key, "key").getBytes(UTF_8);
  }

  private static String keyOf(Task task) {
    return new String(task.field.name, UTF_8);
  }

  /** A hash's settings, which are stored with it. */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Codec<T> codec;
    private int partitions = Shards.DEFAULT_PARTITIONS;

    private Builder(Backend backend, String name, Codec<T> codec) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
      this.codec = requireNonNull(codec, "The codec is null");
    }

    /**
     * Over how many slots it spreads: 1 to 1,024, and 16 by default. Each stays compact up to 80
     * million entries.
     */
    public Builder<T> partitions(int partitions) {
      this.partitions = Shards.checkPartitions(partitions);
      return this;
    }

    public ShardedHash<T> build() {
      return new ShardedHash<>(
          name, codec, Shards.of(backend, "hash", name, List.of(), Shards.HASH, partitions));
    }
  }
}
