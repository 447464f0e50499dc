package dev.redisrecipes.web;

import dev.redisrecipes.spi.Limits;
import java.time.Duration;

/** The range that every lifetime of this package keeps to. */
final class Lifetimes {
  private Lifetimes() {}

  static long millis(Duration lifetime, String what) {
    return Limits.between(lifetime, Duration.ofMillis(1), Duration.ofDays(3650), what).toMillis();
  }
}
