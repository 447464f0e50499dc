package dev.redisrecipes.queues;

import java.time.Duration;
import java.time.Instant;

/**
 * Thrown by a handler to choose when its job runs again, in place of the backoff. It uses up an
 * attempt.
 */
public final class RetryLaterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long delayMicros;
  private final long atMicros;

  public RetryLaterException(Duration delay) {
    this(Due.after(delay), "after " + delay);
  }

  public RetryLaterException(Instant time) {
    this(Due.at(time), "at " + time);
  }

  private RetryLaterException(Due due, String when) {
    super("The handler asked for a retry " + when);
    delayMicros = due.delayMicros();
    atMicros = due.atMicros();
  }

  Due due() {
    return new Due(delayMicros, atMicros);
  }
}
