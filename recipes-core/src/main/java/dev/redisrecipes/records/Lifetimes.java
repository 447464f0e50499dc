package dev.redisrecipes.records;

import static java.time.Duration.ofMillis;

import dev.redisrecipes.spi.Limits;
import java.time.Duration;

/** The range of a record's or a list's lifetime. */
final class Lifetimes {
  /** Tells a script to leave the expiry as it is. */
  static final long UNCHANGED = 0;

  private Lifetimes() {}

  static long millis(Duration lifetime) {
    return Limits.between(lifetime, ofMillis(1), Duration.ofDays(36_500), "lifetime").toMillis();
  }
}
