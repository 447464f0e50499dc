package dev.redisrecipes.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Awaitility, set to look often and to be patient with a busy machine. */
public final class Eventually {
  private Eventually() {}

  public static ConditionFactory eventually() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(ofMillis(5))
        .atMost(ofSeconds(40))
        .dontCatchUncaughtExceptions();
  }

  /** Asserts that a condition holds now and keeps holding for a while. */
  public static void holdsFor(Duration duration, BooleanSupplier condition) {
    long end = System.nanoTime() + duration.toNanos();
    eventually()
        .atMost(duration.plusSeconds(40))
        .until(
            () -> {
              assertThat(condition.getAsBoolean()).as("the condition still holds").isTrue();
              return System.nanoTime() - end >= 0;
            });
  }
}
