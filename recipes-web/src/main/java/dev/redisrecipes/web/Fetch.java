package dev.redisrecipes.web;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Payloads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call's way from keys to values: it reads, claims what is missing, and awaits others' loads.
 */
final class Fetch<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Fetch.class);

  /** What the fetches of one handle work with. */
  record Parts<T>(
      Backend backend,
      CacheEntries entries,
      Codec<T> codec,
      Flights flights,
      Outage outage,
      Counts counts) {}

  /** A handle's meters, which count keys. */
  record Counts(LongConsumer hits, LongConsumer misses, LongConsumer bypasses, LongConsumer loads) {
    static Counts of(Backend backend, String name) {
      Function<String, LongConsumer> gets =
          result -> backend.meters().counter("cache.gets", "cache", name, "result", result);
      return new Counts(
          gets.apply("hit"),
          gets.apply("miss"),
          gets.apply("bypass"),
          backend.meters().counter("cache.loads", "cache", name));
    }
  }

  private final Parts<T> parts;
  private final CacheEntries entries;

  private final Set<Key> missing;
  private final Map<Key, Optional<T>> found = new HashMap<>();
  private final Map<Key, CacheEntry> undecodable = new HashMap<>();
  private final Map<Key, CompletableFuture<Optional<CacheEntry>>> awaited = new HashMap<>();
  private final long began = System.nanoTime();

  /** False once Redis has failed this fetch, which then waits for it no more. */
  private boolean usesRedis;

  private Fetch(Parts<T> parts, Collection<Key> keys, boolean usesRedis) {
    this.parts = parts;
    this.entries = parts.entries();
    this.usesRedis = usesRedis;
    this.missing = new LinkedHashSet<>(keys);
  }

  static <T> Fetch<T> reading(Parts<T> parts, Collection<Key> keys) {
    Fetch<T> fetch = new Fetch<>(parts, keys, true);
    fetch.read(keys);
    return fetch;
  }

  /** For a caller that has just found Redis to be down. */
  static <T> Fetch<T> withoutRedis(Parts<T> parts, Key key) {
    parts.counts().bypasses().accept(1);
    return new Fetch<>(parts, List.of(key), false);
  }

  private void read(Collection<Key> keys) {
    attempt(() -> entries.read(keys, entries.terms.patience()))
        .ifPresentOrElse(
            stored -> {
              Iterator<Optional<CacheEntry>> each = stored.iterator();
              keys.forEach(key -> each.next().ifPresent(entry -> take(key, entry)));
              parts.counts().hits().accept(found.size());
              parts.counts().misses().accept(missing.size());
            },
            () -> parts.counts().bypasses().accept(keys.size()));
  }

  Optional<T> valueOf(Key key) {
    return requireNonNull(found.get(key));
  }

  /**
   * The loads that the caller must now run and land, or none once every key has its value. It waits
   * only while it holds no claim, so that two bulk reads never wait for each other.
   */
  List<Flight> nextLoads() {
    List<Flight> own = new ArrayList<>();
    while (own.isEmpty() && !missing.isEmpty()) {
      if (awaited.isEmpty()) {
        claim(own);
      } else if (!awaitOthers()) {
        missing.forEach(key -> own.add(flightWithoutClaim(key)));
      }
    }
    parts.counts().loads().accept(own.size());
    return own;
  }

  /** Hands the loader's values to those who wait, and stores them. */
  void land(List<Flight> loads, Function<Key, Optional<T>> loaded) {
    Map<Flight, CacheEntry> results = new HashMap<>();
    for (Flight flight : loads) {
      Optional<T> value = requireNonNull(loaded.apply(flight.key), "The loader returned null");
      long generation = flight.claim.map(Flight.Claim::generation).orElse(0L);
      results.put(
          flight, CacheEntry.of(generation, value.map(v -> Payloads.encode(parts.codec(), v))));
      found.put(flight.key, value);
      missing.remove(flight.key);
    }
    results.forEach((flight, entry) -> flight.outcome.complete(Optional.of(entry)));
    finish(loads, results);
  }

  /** Gives up loads. Those who wait in this process get the failure, or look again without one. */
  void abandon(List<Flight> loads, @Nullable Throwable failure) {
    finish(loads, Map.of());
    // An interrupt concerns only the thread that got it.
    boolean shared =
        failure != null
            && !Thread.currentThread().isInterrupted()
            && Throwables.getCausalChain(failure).stream()
                .noneMatch(InterruptedException.class::isInstance);
    for (Flight flight : loads) {
      if (failure != null && shared) {
        flight.outcome.completeExceptionally(failure);
      } else {
        flight.outcome.complete(Optional.empty());
      }
    }
  }

  private void finish(List<Flight> loads, Map<Flight, CacheEntry> results) {
    List<Call> calls = new ArrayList<>();
    for (Flight flight : loads) {
      Optional<CacheEntry> result = Optional.ofNullable(results.get(flight));
      flight.claim.ifPresent(claim -> calls.add(entries.finish(flight.key, claim, result)));
    }
    try {
      if (!calls.isEmpty()) {
        var unused = attempt(() -> parts.backend().runAll(calls));
      }
    } finally {
      loads.forEach(parts.flights()::end);
    }
  }

  private void claim(List<Flight> own) {
    List<Key> keys = List.copyOf(missing);
    Optional<List<CacheEntries.Answer>> answers = attempt(() -> entries.claim(keys, undecodable));
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      CacheEntries.Answer answer = answers.isPresent() ? answers.get().get(i) : null;
      if (answer instanceof CacheEntries.Found stored) {
        take(key, stored.entry());
      } else if (answer instanceof CacheEntries.Granted granted) {
        own.add(
            parts
                .flights()
                .begin(new Flight(key, entries.terms.loadTimeout(), Optional.of(granted.claim()))));
      } else if (answer instanceof CacheEntries.Busy busy) {
        parts
            .flights()
            .find(busy.loadId())
            .ifPresentOrElse(
                flight -> join(flight, own),
                () -> awaited.put(key, parts.flights().watch(key, busy.loadId())));
      } else {
        join(parts.flights().begin(flightWithoutClaim(key)), own);
      }
    }
  }

  /** A thread never waits for a load of its own, but takes it up again. */
  private void join(Flight flight, List<Flight> own) {
    if (flight.thread.equals(Thread.currentThread())) {
      own.add(flight);
    } else {
      awaited.put(flight.key, flight.outcome);
    }
  }

  /**
   * Returns false if this thread is to wait no more: for a load and for its successor is enough.
   */
  private boolean awaitOthers() {
    long deadline = began + 2 * entries.terms.loadTimeout().toNanos();
    try {
      for (var other : awaited.entrySet()) {
        other
            .getValue()
            .get(deadline - System.nanoTime(), NANOSECONDS)
            .ifPresent(entry -> take(other.getKey(), entry));
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw Futures.failure(e);
    } finally {
      awaited.clear();
    }
  }

  private void take(Key key, CacheEntry entry) {
    try {
      found.put(key, entry.decode(parts.codec(), key));
      missing.remove(key);
    } catch (CodecException e) {
      LOG.warn("Loading an entry anew. {}", e.getMessage());
      undecodable.put(key, entry);
    }
  }

  private Flight flightWithoutClaim(Key key) {
    return new Flight(key, entries.terms.loadTimeout(), Optional.empty());
  }

  private <R> Optional<R> attempt(Supplier<R> calls) {
    Optional<R> result = usesRedis ? parts.outage().attempt(entries.root, calls) : Optional.empty();
    usesRedis = result.isPresent();
    return result;
  }
}
