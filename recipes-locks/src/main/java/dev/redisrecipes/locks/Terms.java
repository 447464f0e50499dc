package dev.redisrecipes.locks;

import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long a lease runs between renewals, and how long it may be held in all. */
record Terms(Duration lease, @Nullable Duration longestHold) {
  static final Terms DEFAULT = new Terms(Duration.ofSeconds(15), null);

  Terms withLease(Duration newLease) {
    return new Terms(
        Limits.between(newLease, Duration.ofMillis(100), Duration.ofDays(365), "lease"),
        longestHold);
  }

  Terms withLongestHold(Duration hold) {
    return new Terms(
        lease, Limits.between(hold, Duration.ofMillis(1), Duration.ofDays(365), "longest hold"));
  }
}
