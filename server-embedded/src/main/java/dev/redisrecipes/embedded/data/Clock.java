package dev.redisrecipes.embedded.data;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The server's one clock. It stands still during a command, and a test can move it forward. */
public final class Clock {
  private static final long RESYNC_NANOS = 1_000_000;

  private long offsetMicros;
  private long micros;
  private long syncedAt = System.nanoTime() - RESYNC_NANOS;
  private long wallMicrosAtSync;

  /** The wall clock is slower to read than {@code nanoTime}, so it is read once a millisecond. */
  public void tick() {
    long nanos = System.nanoTime();
    if (nanos - syncedAt >= RESYNC_NANOS) {
      Instant now = Instant.now();
      wallMicrosAtSync = now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
      nanos = System.nanoTime();
      syncedAt = nanos;
    }
    micros = Math.max(micros, wallMicrosAtSync + (nanos - syncedAt) / 1000 + offsetMicros);
  }

  public void advance(Duration by) {
    offsetMicros += TimeUnit.MICROSECONDS.convert(by);
    tick();
  }

  public long micros() {
    return micros;
  }

  public long millis() {
    return micros / 1000;
  }
}
