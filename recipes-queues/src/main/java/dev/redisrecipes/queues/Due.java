package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.spi.Limits;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;

/** When a job may run: after a delay on the server's clock, or at a time. The past means now. */
record Due(long delayMicros, long atMicros) {
  static final Due NOW = new Due(0, 0);
  static final Duration LONGEST = Duration.ofDays(36_525);

  /** Lua counts microseconds exactly until 2255. */
  private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");

  static Due after(Duration delay) {
    requireNonNull(delay, "The delay is null");
    return delay.isNegative()
        ? NOW
        : new Due(Packed.micros(Limits.between(delay, Duration.ZERO, LONGEST, "delay")), 0);
  }

  static Due at(Instant time) {
    requireNonNull(time, "The due time is null");
    checkArgument(time.isBefore(LATEST), "The due time must be before %s, but is %s", LATEST, time);
    return time.isBefore(Instant.EPOCH) ? NOW : new Due(0, Packed.micros(time));
  }

  void writeTo(ByteBuffer buffer) {
    Packed.put(buffer, delayMicros, Packed.TIME_BYTES);
    Packed.put(buffer, atMicros, Packed.TIME_BYTES);
  }
}
