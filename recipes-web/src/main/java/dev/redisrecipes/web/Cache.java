package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps what a loader returns for a while, for all instances of a service.
 *
 * <ul>
 *   <li><b>One load.</b> A miss claims its key in Redis, and others wait for that load, holding no
 *       connection. If its instance dies, another takes over within 4 seconds. An interrupted
 *       thread stops waiting and runs the loader itself, with the interrupt still set.
 *   <li><b>No stale overwrite.</b> {@link #invalidate}, {@link #put} and {@link #clear} void the
 *       claim of a load that is under way. Later reads neither find its result nor wait for it.
 *   <li><b>Outages.</b> While Redis is down or full, reads that have a loader use it, once at a
 *       time for each key in a process, and store nothing. Every other call throws.
 *   <li><b>Failures.</b> Invalidations are vital: retried, and confirmed by a replica. A put is
 *       sent once, and a failover may undo it.
 *   <li><b>Slots and eviction.</b> Each entry is one key in a slot of its own, and expires on the
 *       server's clock. Any eviction policy is safe.
 *   <li><b>Bad data.</b> An entry that no longer decodes is logged by name, and loaded anew.
 * </ul>
 */
public final class Cache<T> {
  private static final int KEYS_PER_LOAD = 1000;

  /** What {@link #lookUp} finds. */
  public sealed interface Lookup<T> {}

  /** A cached entry. Its value is empty if what is cached is that there is none. */
  public record Hit<T>(Optional<T> value) implements Lookup<T> {}

  /** The duty to load a key. Others wait until it ends or the load timeout passes. */
  public static final class Load<T> implements Lookup<T>, AutoCloseable {
    private final Fetch<T> fetch;
    private final List<Flight> flights;
    private final AtomicBoolean ended = new AtomicBoolean();

    private Load(Fetch<T> fetch, List<Flight> flights) {
      this.fetch = fetch;
      this.flights = flights;
    }

    /** Stores the result, unless the key was invalidated meanwhile or this load has ended. */
    public void complete(Optional<T> value) {
      if (!ended.getAndSet(true)) {
        run(fetch, flights, () -> key -> value);
      }
    }

    /** Lets another caller load the key, unless this load has ended. */
    @Override
    public void close() {
      if (!ended.getAndSet(true)) {
        fetch.abandon(flights, null);
      }
    }
  }

  private final Fetch.Parts<T> parts;
  private final CacheEntries entries;

  private Cache(Fetch.Parts<T> parts) {
    this.parts = parts;
    this.entries = parts.entries();
  }

  /** The cache of this name, whose entries live for up to 10 minutes. */
  public static <T> Cache<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  /** See {@link #of(Recipes, String, Class)}. */
  public static <T> Cache<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, recipes.backend().codec(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(recipes.backend(), name, codec);
  }

  /**
   * The cached value, or else the loader's. What the loader throws reaches this caller and the
   * threads of this process that waited for it, and nothing is stored.
   */
  @CanIgnoreReturnValue
  public Optional<T> get(String key, Function<String, Optional<T>> loader) {
    requireNonNull(loader, "The loader is null");
    Key stored = entries.key(key);
    return getOne(Fetch.reading(parts, List.of(stored)), stored, () -> loader.apply(key));
  }

  /**
   * The values of the keys that have one, in the keys' order. The loader gets up to 1,000 missing
   * keys at a time, and leaves out those that have no value.
   */
  @CanIgnoreReturnValue
  public Map<String, T> getAll(
      Collection<String> keys, Function<Set<String>, Map<String, T>> loader) {
    requireNonNull(loader, "The loader is null");
    Map<Key, String> names = new LinkedHashMap<>();
    keys.forEach(key -> names.put(entries.key(key), key));
    Map<String, T> values = new LinkedHashMap<>();
    for (List<Key> some : Iterables.partition(names.keySet(), KEYS_PER_LOAD)) {
      Fetch<T> fetch = Fetch.reading(parts, some);
      for (List<Flight> loads = fetch.nextLoads(); !loads.isEmpty(); loads = fetch.nextLoads()) {
        Set<String> wanted =
            new LinkedHashSet<>(
                Lists.transform(loads, load -> requireNonNull(names.get(load.key))));
        run(
            fetch,
            loads,
            () -> {
              Map<String, T> loaded =
                  requireNonNull(loader.apply(wanted), "The loader returned null");
              return key -> Optional.ofNullable(loaded.get(names.get(key)));
            });
      }
      some.forEach(key -> fetch.valueOf(key).ifPresent(value -> values.put(names.get(key), value)));
    }
    return values;
  }

  /**
   * {@link #get} in two steps, for a caller that cannot pass a loader. It waits for another's load
   * as that does. The caller must complete or close a {@link Load}.
   */
  public Lookup<T> lookUp(String key) {
    Key stored = entries.key(key);
    Fetch<T> fetch = Fetch.reading(parts, List.of(stored));
    List<Flight> loads = fetch.nextLoads();
    return loads.isEmpty() ? new Hit<>(fetch.valueOf(stored)) : new Load<>(fetch, loads);
  }

  /** What is cached, without loading or waiting. An outage or an undecodable entry throws. */
  public Optional<Hit<T>> peek(String key) {
    Key stored = entries.key(key);
    Optional<CacheEntry> entry = entries.read(List.of(stored), parts.backend().timeLimit()).get(0);
    (entry.isPresent() ? parts.counts().hits() : parts.counts().misses()).accept(1);
    return hit(stored, entry);
  }

  /** Stores a value. After a change to the source, {@link #invalidate} is safer against races. */
  public void put(String key, T value) {
    putAll(Collections.singletonMap(key, value));
  }

  /** Stores values, each in a step of its own. */
  public void putAll(Map<String, T> values) {
    Map<Key, Optional<byte[]>> encoded = new HashMap<>();
    values.forEach((key, value) -> encoded.put(entries.key(key), Optional.of(encode(value))));
    encoded.keySet().forEach(parts.flights()::forget);
    entries.putAll(encoded);
  }

  /** Records that a key has no value. A cache that keeps no absence invalidates the key. */
  public void putAbsence(String key) {
    if (entries.terms.absenceLifetime() == 0) {
      invalidate(key);
    } else {
      parts.flights().forget(entries.key(key));
      entries.putAll(Map.of(entries.key(key), Optional.empty()));
    }
  }

  /** Stores a value unless a value or an absence is cached, which it then returns. */
  @CanIgnoreReturnValue
  public Optional<Hit<T>> putIfAbsent(String key, T value) {
    Key stored = entries.key(key);
    return hit(stored, entries.putIfAbsent(stored, encode(value)));
  }

  /** Drops an entry. Call it after the change to the source has been committed. */
  public void invalidate(String key) {
    invalidateAll(Collections.singleton(key));
  }

  /** Drops these entries, each in a step of its own. */
  public void invalidateAll(Collection<String> keys) {
    List<Key> stored = keys.stream().map(entries::key).toList();
    stored.forEach(parts.flights()::forget);
    entries.invalidate(stored);
  }

  /**
   * Invalidates every entry, with one write and in about a tenth of a second. Their memory is freed
   * as they expire or are loaded again.
   */
  public void clear() {
    parts.flights().forgetAllWithoutClaim();
    entries.clear();
  }

  Optional<T> getWithoutRedis(String key, Function<String, Optional<T>> loader) {
    Key stored = entries.key(key);
    return getOne(Fetch.withoutRedis(parts, stored), stored, () -> loader.apply(key));
  }

  Duration patience() {
    return entries.terms.patience();
  }

  private static <T> Optional<T> getOne(Fetch<T> fetch, Key key, Supplier<Optional<T>> loader) {
    List<Flight> loads = fetch.nextLoads();
    if (!loads.isEmpty()) {
      run(fetch, loads, () -> only -> loader.get());
    }
    return fetch.valueOf(key);
  }

  private static <T> void run(
      Fetch<T> fetch, List<Flight> loads, Supplier<Function<Key, Optional<T>>> loader) {
    try {
      fetch.land(loads, loader.get());
    } catch (Throwable e) {
      fetch.abandon(loads, e);
      throw e;
    }
  }

  private byte[] encode(T value) {
    return Payloads.encode(parts.codec(), value);
  }

  private Optional<Hit<T>> hit(Key key, Optional<CacheEntry> entry) {
    return entry.map(stored -> new Hit<>(stored.decode(parts.codec(), key)));
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Codec<T> codec;
    private long lifetime = Duration.ofMinutes(10).toMillis();
    private long absenceLifetime;
    private double jitter = 0.1;
    private Duration loadTimeout = Duration.ofSeconds(30);
    private Duration patience = Duration.ofSeconds(1);

    private Builder(Backend backend, String name, Codec<T> codec) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
      this.codec = requireNonNull(codec, "The codec is null");
    }

    /** The longest that a value is kept; 10 minutes by default. */
    public Builder<T> lifetime(Duration lifetime) {
      this.lifetime = Lifetimes.millis(lifetime, "lifetime");
      return this;
    }

    /** Remembers for up to this long that a key has no value. By default that is not cached. */
    public Builder<T> cacheAbsenceFor(Duration lifetime) {
      absenceLifetime = Lifetimes.millis(lifetime, "lifetime of an absence");
      return this;
    }

    /**
     * Cuts each lifetime by a random share up to this, so that entries expire apart; 0.1 by
     * default.
     */
    public Builder<T> jitter(double share) {
      checkArgument(share >= 0 && share <= 1, "The jitter must be from 0 to 1, but is %s", share);
      jitter = share;
      return this;
    }

    /**
     * How long a load keeps others waiting before one of them loads too; 30 seconds by default. The
     * first load is not stopped, and may still store its value. No call waits over twice this long.
     */
    public Builder<T> loadTimeout(Duration timeout) {
      loadTimeout =
          Limits.between(timeout, Duration.ofMillis(10), Duration.ofDays(1), "load timeout");
      return this;
    }

    /** How long a read waits for Redis before it turns to the loader; a second by default. */
    public Builder<T> patience(Duration patience) {
      this.patience =
          Limits.between(patience, Duration.ofMillis(10), Duration.ofHours(1), "patience");
      return this;
    }

    public Cache<T> build() {
      return build("cache");
    }

    Cache<T> build(String kind) {
      CacheEntries.Terms terms =
          new CacheEntries.Terms(lifetime, absenceLifetime, jitter, loadTimeout, patience);
      return new Cache<>(
          new Fetch.Parts<>(
              backend,
              new CacheEntries(backend, kind, name, terms),
              codec,
              backend.service(Flights.class, Flights::new),
              backend.service(Outage.class, Outage::new),
              Fetch.Counts.of(backend, name)));
    }
  }
}
