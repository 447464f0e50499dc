package dev.redisrecipes.queues;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** How a handle's consumers lease and retry jobs. */
record Policy(
    Duration lease, int attempts, Duration firstBackoff, Duration longestBackoff, int lostLeases) {
  /** The 13 pauses add up to between 64 and 128 minutes. */
  static final Policy DEFAULT =
      new Policy(Duration.ofSeconds(15), 14, Duration.ofSeconds(1), Duration.ofHours(1), 5);

  Verdict afterFailure(StoredJob job, Throwable error) {
    int attempt = job.failures + 1;
    if (attempt >= attempts || error instanceof DoNotRetryException) {
      return Verdict.bury(error);
    }
    return Verdict.retry(
        error instanceof RetryLaterException asked ? asked.due() : Due.after(backoff(attempt)),
        error);
  }

  /** It doubles with each attempt, less a random share of up to half. */
  Duration backoff(int attempt) {
    double full =
        Math.min(
            firstBackoff.toNanos() * Math.pow(2, Math.min(attempt - 1, 64)),
            (double) longestBackoff.toNanos());
    return Duration.ofNanos((long) (full * ThreadLocalRandom.current().nextDouble(0.5, 1)));
  }
}
