package dev.redisrecipes.queues;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Numbers as the scripts store them: unsigned and big-endian, with times in microseconds. */
final class Packed {
  static final int NUMBER_BYTES = 6;
  static final int TIME_BYTES = 7;

  private Packed() {}

  static void put(ByteBuffer to, long value, int bytes) {
    for (int shift = 8 * (bytes - 1); shift >= 0; shift -= 8) {
      to.put((byte) (value >>> shift));
    }
  }

  static long get(ByteBuffer from, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = (value << 8) | Byte.toUnsignedInt(from.get());
    }
    return value;
  }

  /** Rounded up, so that nothing runs early. */
  static long micros(Duration duration) {
    return duration.toSeconds() * 1_000_000 + (duration.toNanosPart() + 999) / 1000;
  }

  static long micros(Instant time) {
    return micros(Duration.between(Instant.EPOCH, time));
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  /** A priority as it sorts: the highest has rank 0. */
  static long rank(int priority) {
    return (long) Integer.MAX_VALUE - priority;
  }

  static int priority(long rank) {
    return (int) (Integer.MAX_VALUE - rank);
  }
}
