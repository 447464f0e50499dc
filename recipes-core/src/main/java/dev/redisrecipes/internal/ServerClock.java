package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** An estimate of one server's clock, which errs on the early side. */
final class ServerClock {
  private volatile long offsetMillis =
      System.currentTimeMillis() - NANOSECONDS.toMillis(System.nanoTime());

  /** Takes a reading that has just arrived. */
  void observe(long serverMillis) {
    offsetMillis = serverMillis - NANOSECONDS.toMillis(System.nanoTime());
  }

  long millisAt(long nanoTime) {
    return NANOSECONDS.toMillis(nanoTime) + offsetMillis;
  }
}
