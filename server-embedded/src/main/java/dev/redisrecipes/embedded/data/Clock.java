package dev.redisrecipes.embedded.data;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The server's one clock. It stands still during a command, and a test can move it forward. */
public final class Clock {
  private long offsetMicros;
  private long micros;

  public void tick() {
    Instant now = Instant.now();
    micros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1000 + offsetMicros;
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
