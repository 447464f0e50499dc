package dev.redisrecipes.internal;

import java.time.Duration;

/** Durations in messages. */
public final class Durations {
  private Durations() {}

  public static String describe(Duration duration) {
    if (duration.toNanosPart() == 0) {
      long seconds = duration.toSeconds();
      return seconds != 0 && seconds % 86_400 == 0 ? duration.toDays() + " d" : seconds + " s";
    }
    return duration.toNanosPart() % 1_000_000 == 0 && Math.abs(duration.toDays()) < 1
        ? duration.toMillis() + " ms"
        : duration.toString();
  }
}
