package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.spi.Meters;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;

/** The meters of the jobs that one consumer holds. */
final class JobMeters {
  private final Meters meters;
  private final Map<JobOutcome, LongConsumer> runs = new EnumMap<>(JobOutcome.class);
  private final LongConsumer lost;

  JobMeters(QueueKeys queue) {
    meters = queue.backend().meters();
    lost = meters.counter("leases.lost", "kind", "job");
    for (JobOutcome outcome : JobOutcome.values()) {
      String tag = outcome.name().toLowerCase(Locale.ROOT);
      runs.put(outcome, meters.timer("queue.runs", "queue", queue.name(), "outcome", tag));
    }
  }

  long now() {
    return meters.now();
  }

  void ended(JobOutcome outcome, long claimedAt) {
    requireNonNull(runs.get(outcome)).accept(now() - claimedAt);
  }

  void lostLease() {
    lost.accept(1);
  }
}
