package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Meters;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;

/**
 * The depth and age of queues, which are asked for only when a gauge is read. One round of calls
 * serves all gauges for a second, so an outage holds a scrape up once, and briefly.
 */
final class QueueGauges {
  private static final long LIFETIME = SECONDS.toNanos(1);
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private record Round(long startedAt, Map<QueueKeys, CompletableFuture<QueueCounts>> counts) {}

  private final Meters meters;
  private final Map<QueueKeys, Inventory<?>> watched = new ConcurrentHashMap<>();
  private Round round = new Round(System.nanoTime(), Map.of());

  private QueueGauges(Backend backend) {
    meters = backend.meters();
  }

  static void watch(QueueKeys queue, Inventory<?> inventory) {
    Meters meters = queue.backend().meters();
    if (meters.areOn() && meters.isTagged("queue", queue.name())) {
      queue.backend().service(QueueGauges.class, QueueGauges::new).add(queue, inventory);
    }
  }

  private void add(QueueKeys queue, Inventory<?> inventory) {
    if (watched.putIfAbsent(queue, inventory) == null) {
      depth(queue, "waiting", QueueCounts::waiting);
      depth(queue, "delayed", QueueCounts::delayed);
      depth(queue, "running", QueueCounts::running);
      depth(queue, "dead", QueueCounts::dead);
      meters.gauge("queue.age.seconds", () -> read(queue, QueueGauges::age), "queue", queue.name());
    }
  }

  private void depth(QueueKeys queue, String state, ToDoubleFunction<QueueCounts> count) {
    meters.gauge("queue.jobs", () -> read(queue, count), "queue", queue.name(), "state", state);
  }

  private static double age(QueueCounts counts) {
    return counts.oldestWaiting().orElse(Duration.ZERO).toMillis() / 1000.0;
  }

  private double read(QueueKeys queue, ToDoubleFunction<QueueCounts> value) {
    Round latest = roundWith(queue);
    CompletableFuture<QueueCounts> counts = requireNonNull(latest.counts().get(queue));
    Futures.awaitEnd(counts, PATIENCE.minusNanos(System.nanoTime() - latest.startedAt()));
    return counts.isDone() && !counts.isCompletedExceptionally()
        ? value.applyAsDouble(counts.join())
        : Double.NaN;
  }

  private synchronized Round roundWith(QueueKeys queue) {
    if (System.nanoTime() - round.startedAt() > LIFETIME || !round.counts().containsKey(queue)) {
      round = new Round(System.nanoTime(), new HashMap<>());
      watched.forEach(
          (each, inventory) -> round.counts().put(each, inventory.countsWithin(PATIENCE)));
    }
    return round;
  }
}
