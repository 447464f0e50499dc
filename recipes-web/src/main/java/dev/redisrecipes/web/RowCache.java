package dev.redisrecipes.web;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.Candidacy;
import dev.redisrecipes.locks.LeaderElection;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps copies of chosen rows fresh, each on its own interval, so that no reader waits for a load.
 *
 * <ul>
 *   <li><b>One instance at a time.</b> Of those that call {@link #refresh}, a {@link
 *       LeaderElection} picks one. Another takes over when it closes, or within one lease of its
 *       death. A load never replaces the result of one that began later, and never brings back a
 *       removed row.
 *   <li><b>A failed load keeps the last value.</b> Readers see its age, by the server's clock, and
 *       the count of failures. The load is tried again after 1, 2, 4… seconds, up to the interval.
 *   <li><b>Failures.</b> Scheduling and unscheduling are vital: retried, applied once, and
 *       confirmed by a replica. In an outage, reads throw.
 *   <li><b>Slots.</b> Rows spread over partitions. While a slot migrates, its writes can be held up
 *       until it has moved.
 *   <li><b>A full Redis</b> refuses new values, which counts as a failed load. Nothing has a TTL.
 *       The schedule must not be evicted, so unlike a {@link Cache} this refuses {@code allkeys-*}.
 * </ul>
 */
public final class RowCache<T> {
  private static final Script SCHEDULE = Script.load(RowCache.class, "rows/schedule", Effect.ONCE);
  private static final Script UNSCHEDULE =
      Script.load(RowCache.class, "rows/unschedule", Effect.ONCE);
  private static final Script GET = Script.load(RowCache.class, "rows/get", Effect.READ);
  private static final int ROWS_PER_CALL = 100;

  /**
   * The result of a row's last good load.
   *
   * @param value empty if the loader found no such row
   * @param loadedAt when that load began
   * @param failures how many loads have failed since
   */
  public record Row<T>(Optional<T> value, Instant loadedAt, Duration age, int failures) {}

  /** Reads a row from its source. It is interrupted when its instance stops refreshing. */
  public interface Loader<T> {
    Optional<T> load(String id) throws Exception;
  }

  /** One instance's offer to refresh the rows. */
  public static final class Refresher implements AutoCloseable {
    private final Candidacy candidacy;

    private Refresher(Candidacy candidacy) {
      this.candidacy = candidacy;
    }

    /** Whether this instance is the one that refreshes now. */
    public boolean isActive() {
      return candidacy.isLeader();
    }

    /** Interrupts its loads, waits for them up to the time limit, and hands over. */
    @Override
    public void close() {
      candidacy.close();
    }
  }

  private final Backend backend;
  private final String name;
  private final Codec<T> codec;
  private final Partitions partitions;
  private final LeaderElection election;
  private final int threads;

  private RowCache(Builder<T> builder) {
    this.backend = builder.backend;
    this.name = builder.name;
    this.codec = builder.codec;
    this.partitions = Partitions.of(backend, "rows", name, builder.partitions);
    this.election = builder.election.build();
    this.threads = builder.threads;
  }

  /** The rows of this name, which are refreshed on 4 threads. */
  public static <T> RowCache<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  /** See {@link #of(Recipes, String, Class)}. */
  public static <T> RowCache<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, recipes.backend().codec(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(recipes, name, codec);
  }

  /** Has a row loaded soon and then at this interval. A row that is scheduled keeps its value. */
  public void schedule(String id, Duration interval) {
    scheduleAll(Collections.singleton(id), interval);
  }

  /** Schedules rows, up to 100 in a step. */
  public void scheduleAll(Collection<String> ids, Duration interval) {
    long millis = Lifetimes.millis(interval, "interval");
    List<Call> calls = new ArrayList<>();
    ids.stream()
        .collect(Collectors.groupingBy(this::partitionOf))
        .forEach(
            (partition, its) -> {
              for (List<String> some : Lists.partition(its, ROWS_PER_CALL)) {
                Call call =
                    SCHEDULE
                        .call(keysOf(partition))
                        .arg(millis)
                        .arg(partitions.all().indexOf(partition));
                some.forEach(call::arg);
                calls.add(call);
              }
            });
    partitions.beforeWrite();
    backend.runAll(calls);
  }

  /** Removes a row with its value, and returns whether it was scheduled. */
  @CanIgnoreReturnValue
  public boolean unschedule(String id) {
    Call call = UNSCHEDULE.call(keysOf(partitionOf(id))).arg(id);
    partitions.beforeRead();
    return backend.run(call).asLong() > 0;
  }

  /** A row, unless it is not scheduled or has had no good load yet. */
  public Optional<Row<T>> get(String id) {
    return Optional.ofNullable(getAll(Collections.singleton(id)).get(id));
  }

  /** The rows that {@link #get} would find, in the ids' order. */
  public Map<String, Row<T>> getAll(Collection<String> ids) {
    List<Call> calls = new ArrayList<>();
    for (String id : ids) {
      // Only the first needs a script, which tells the time for all.
      Call call =
          calls.isEmpty()
              ? GET.call(partitionOf(id))
              : Call.command(Effect.READ, "HMGET").key(partitionOf(id));
      calls.add(call.arg("state:" + id).arg("value:" + id));
    }
    partitions.beforeRead();
    List<Reply> replies = backend.runAll(calls);
    Iterator<Reply> each = replies.iterator();
    Map<String, Row<T>> rows = new LinkedHashMap<>();
    for (String id : ids) {
      rowOf(id, each.next(), replies.get(0).get(2).asLong()).ifPresent(row -> rows.put(id, row));
    }
    return rows;
  }

  /**
   * Offers to refresh the rows until the result or the {@code Recipes} is closed. Call it on every
   * instance. It returns at once, and rides out any outage.
   */
  public Refresher refresh(Loader<T> loader) {
    requireNonNull(loader, "The loader is null");
    Loader<byte[]> encoded = id -> loader.load(id).map(value -> Payloads.encode(codec, value));
    return new Refresher(
        election.stand(
            "refresher", token -> new RowRefresh(backend, partitions, encoded, threads).run()));
  }

  static List<Key> keysOf(Key partition) {
    return List.of(partition, partition.part("due"));
  }

  private Key partitionOf(String id) {
    return partitions.of(Limits.name(id, "row's id"));
  }

  /** The state is as {@code rows/row.lua} packs it. */
  private Optional<Row<T>> rowOf(String id, Reply fields, long nowMicros) {
    if (fields.get(0).isNil()) {
      return Optional.empty();
    }
    ByteBuffer state = ByteBuffer.wrap(fields.get(0).asBytes());
    long loaded = (long) state.getDouble();
    if (loaded == 0) {
      return Optional.empty();
    }
    Optional<T> value =
        Optional.of(fields.get(1))
            .filter(stored -> !stored.isNil())
            .map(
                stored ->
                    Payloads.decode(codec, stored.asBytes(), () -> "row " + id + " of " + name));
    Duration age = Duration.of(Math.max(0, nowMicros - loaded), ChronoUnit.MICROS);
    return Optional.of(
        new Row<>(value, Instant.EPOCH.plus(loaded, ChronoUnit.MICROS), age, state.getInt()));
  }

  /** The settings of a handle. Handles of one name may differ in all but the partitions. */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Codec<T> codec;
    private final LeaderElection.Builder election;
    private int threads = 4;
    private int partitions = Partitions.DEFAULT_COUNT;

    private Builder(Recipes recipes, String name, Codec<T> codec) {
      this.backend = recipes.backend();
      this.name = Limits.name(name, "name");
      this.codec = requireNonNull(codec, "The codec is null");
      // The digest fits any name into an election's, and keeps it apart from the user's own.
      this.election =
          LeaderElection.builder(recipes, "rows:" + HexFormat.of().formatHex(Tokens.digest(name)));
    }

    /** How many loads run at once: up to 1,000, and 4 by default. */
    public Builder<T> threads(int count) {
      threads = (int) Limits.between(count, 1, 1000, "count of threads");
      return this;
    }

    /** How long nothing is refreshed after the active instance dies; 15 seconds by default. */
    public Builder<T> lease(Duration lease) {
      election.lease(lease);
      return this;
    }

    /** Over how many slots the rows spread; 16 by default. It is stored, and cannot change. */
    public Builder<T> partitions(int count) {
      partitions = Partitions.checkCount(count);
      return this;
    }

    public RowCache<T> build() {
      return new RowCache<>(this);
    }
  }
}
