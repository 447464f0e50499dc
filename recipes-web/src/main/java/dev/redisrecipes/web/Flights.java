package dev.redisrecipes.web;

import static java.util.Objects.requireNonNullElse;

import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The loads that one client runs, whose claims it renews, and other clients' loads that it awaits.
 */
final class Flights implements Wakeups.Listener, AutoCloseable {
  private static final Script RENEW = Script.load(Flights.class, "cache/renew", Effect.REPEATABLE);
  private static final Script WATCH = Script.load(Flights.class, "cache/watch", Effect.REPEATABLE);
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration LEASE = Duration.ofSeconds(4);

  private record Watch(Key key, String id, CompletableFuture<Optional<CacheEntry>> ended) {}

  private final Backend backend;
  private final Alarm renewal;
  private final Map<Object, Flight> running = new ConcurrentHashMap<>();
  private final Map<String, Watch> watched = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Flights(Backend backend) {
    this.backend = backend;
    this.renewal = backend.timers().alarm(this::renewAll);
    backend.wakeups().listen("cache", this);
  }

  /** The lease of a load that has this long left. */
  static long leaseMillis(Duration left) {
    return Math.min(LEASE.toMillis(), left.toMillis());
  }

  /** Registers a flight, and returns it, or else the one that already has its name. */
  Flight begin(Flight flight) {
    Flight first = requireNonNullElse(running.putIfAbsent(flight.name(), flight), flight);
    renewal.ringBy(System.nanoTime() + Math.min(INTERVAL.toNanos(), nanosLeft(flight)));
    return first;
  }

  /** Lets no more threads join a flight. */
  void end(Flight flight) {
    running.remove(flight.name(), flight);
  }

  /** Lets no more threads join the load of a key that goes around Redis. */
  void forget(Key key) {
    running.remove(key);
  }

  void forgetAllWithoutClaim() {
    running.values().removeIf(flight -> flight.claim.isEmpty());
  }

  Optional<Flight> find(String id) {
    return Optional.ofNullable(running.get(id));
  }

  /** Ends, with no result, once another client's load has ended or lost its claim. */
  CompletableFuture<Optional<CacheEntry>> watch(Key key, String id) {
    Watch watch = new Watch(key, id, new CompletableFuture<>());
    Watch earlier = watched.putIfAbsent(id, watch);
    if (earlier != null) {
      return earlier.ended();
    }
    backend.wakeups().expectHints();
    keepAsking(watch);
    if (closed) {
      onHint(id);
    }
    return watch.ended();
  }

  @Override
  public void onHint(String id) {
    Watch watch = watched.remove(id);
    if (watch != null) {
      watch.ended().complete(Optional.empty());
    }
  }

  @Override
  public CompletableFuture<?> recheck() {
    return CompletableFuture.allOf(
        watched.values().stream().map(this::ask).toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public void close() {
    closed = true;
    watched.keySet().forEach(this::onHint);
    running.values().forEach(this::stopWaitingFor);
  }

  private void keepAsking(Watch watch) {
    if (!watch.ended().isDone()) {
      Futures.whenEnded(
          ask(watch),
          (left, failure) -> {
            if (left != null && left > 0) {
              Duration pause = Duration.ofMillis(Math.min(left, INTERVAL.toMillis()));
              backend.timers().after(pause, () -> keepAsking(watch));
            }
          });
    }
  }

  private CompletableFuture<Long> ask(Watch watch) {
    Call call = WATCH.call(watch.key()).arg(watch.id()).arg(backend.newId());
    return backend
        .submit(call.toleratingEviction().within(INTERVAL))
        .handle(
            (reply, failure) -> {
              long left = failure == null ? reply.asLong() : 0;
              if (left == 0) {
                onHint(watch.id());
              }
              return left;
            });
  }

  private void renewAll() {
    for (Flight flight : running.values()) {
      long left = nanosLeft(flight);
      if (left <= 0) {
        stopWaitingFor(flight);
        continue;
      }
      renewal.ringBy(System.nanoTime() + Math.min(INTERVAL.toNanos(), left));
      if (flight.claim.isPresent()) {
        Call call =
            RENEW
                .call(flight.key)
                .arg(flight.claim.get().id())
                .arg(leaseMillis(Duration.ofNanos(left)));
        var unused = backend.submit(call.toleratingEviction().within(LEASE));
      }
    }
  }

  private void stopWaitingFor(Flight flight) {
    end(flight);
    flight.outcome.complete(Optional.empty());
  }

  private static long nanosLeft(Flight flight) {
    return flight.deadline - System.nanoTime();
  }
}
