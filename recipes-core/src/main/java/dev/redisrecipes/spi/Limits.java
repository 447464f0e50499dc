package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.internal.Durations;
import java.time.Duration;

/** The checks that input passes before anything is sent. Each names the cause of a refusal. */
public final class Limits {
  public static final int MAX_NAME_BYTES = 1 << 10;
  public static final int MAX_VALUE_BYTES = 16 << 20;

  private static final Duration LONGEST_WAIT = Duration.ofDays(365L * 100);

  private Limits() {}

  /** A name or an id: any text of 1 to 1,024 bytes, taken exactly as it is. */
  @CanIgnoreReturnValue
  public static String name(String name, String what) {
    requireNonNull(name, () -> "The " + what + " is null");
    checkArgument(!name.isEmpty(), "The %s is empty", what);
    int bytes;
    try {
      bytes = Utf8.encodedLength(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The " + what + " holds half of a surrogate pair, as when text is cut inside an emoji",
          e);
    }
    checkArgument(
        bytes <= MAX_NAME_BYTES, "The %s has %s bytes, but the limit is 1 KiB", what, bytes);
    return name;
  }

  @CanIgnoreReturnValue
  public static long between(long value, long least, long most, String what) {
    if (value < least || value > most) {
      throw outside(value, least, most, what);
    }
    return value;
  }

  @CanIgnoreReturnValue
  public static Duration between(Duration value, Duration least, Duration most, String what) {
    requireNonNull(value, () -> "The " + what + " is null");
    if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
      throw outside(
          Durations.describe(value), Durations.describe(least), Durations.describe(most), what);
    }
    return value;
  }

  /** A wait in nanoseconds that is safe to add to {@code nanoTime}. Less than zero means zero. */
  public static long waitNanos(Duration wait) {
    requireNonNull(wait, "The wait is null");
    return wait.isNegative()
        ? 0
        : (wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait).toNanos();
  }

  private static IllegalArgumentException outside(
      Object value, Object least, Object most, String what) {
    return new IllegalArgumentException(
        "The " + what + " must be from " + least + " to " + most + ", but is " + value);
  }
}
