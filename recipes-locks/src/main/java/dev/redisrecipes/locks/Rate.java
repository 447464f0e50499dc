package dev.redisrecipes.locks;

import static com.google.common.base.Preconditions.checkArgument;

import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/**
 * The arithmetic of a rate limit, in exact integers. Its unit of time is a microsecond divided by
 * the limit, in which one request takes as many units as the period has microseconds.
 */
record Rate(long limit, Duration period, long burst) {
  private static final long MOST = 1_000_000_000;
  private static final Duration LONGEST_DEBT = Duration.ofDays(36_500);

  Rate {
    Limits.between(limit, 1, MOST, "limit");
    Limits.between(period, Duration.ofMillis(1), Duration.ofDays(3660), "period");
    Limits.between(burst, 1, MOST, "burst");
    checkArgument(
        period.multipliedBy(burst).dividedBy(limit).compareTo(LONGEST_DEBT) <= 0,
        "A burst of %s would take over 100 years to earn back",
        burst);
  }

  /**
   * The argument of {@code spend.lua}, for a request that may be paid for this far ahead of its
   * turn.
   */
  byte[] terms(long cost, Duration ahead) {
    checkArgument(cost > 0, "The cost must be positive, but is %s", cost);
    checkArgument(
        cost <= burst, "A cost of %s can never be allowed, since the burst is %s", cost, burst);
    BigInteger[] price = timeOf(cost).divideAndRemainder(BigInteger.valueOf(limit));
    BigInteger[] ceiling = timeOf(burst).divideAndRemainder(BigInteger.valueOf(limit));
    return ByteBuffer.allocate(6 * Double.BYTES)
        .putDouble(price[0].doubleValue())
        .putDouble(price[1].doubleValue())
        .putDouble(ceiling[0].doubleValue() + (double) micros(ahead))
        .putDouble(ceiling[1].doubleValue())
        .putDouble((double) limit)
        .putDouble((double) micros(period) / limit)
        .array();
  }

  /**
   * Reads the reply of {@code spend.lua}. A request that was paid for ahead has the time to its
   * turn as {@code retryAfter}.
   */
  RateLimiter.Decision decide(long cost, Reply reply) {
    boolean allowed = reply.get(0).asLong() == 1;
    BigInteger debt =
        BigInteger.valueOf(reply.get(1).asLong())
            .multiply(BigInteger.valueOf(limit))
            .add(BigInteger.valueOf(reply.get(2).asLong()));
    BigInteger room = timeOf(burst).subtract(debt);
    long remaining = room.signum() <= 0 ? 0 : room.divide(timeOf(1)).longValue();
    return new RateLimiter.Decision(
        allowed,
        remaining,
        durationOf(allowed ? room.negate() : timeOf(cost).subtract(room)),
        durationOf(debt));
  }

  private BigInteger timeOf(long requests) {
    return BigInteger.valueOf(requests).multiply(BigInteger.valueOf(micros(period)));
  }

  /** Rounded up, so that a retry is never early. */
  private Duration durationOf(BigInteger units) {
    return units.signum() <= 0
        ? Duration.ZERO
        : Duration.of(
            units.add(BigInteger.valueOf(limit - 1)).divide(BigInteger.valueOf(limit)).longValue(),
            ChronoUnit.MICROS);
  }

  private static long micros(Duration duration) {
    return TimeUnit.MICROSECONDS.convert(duration);
  }
}
