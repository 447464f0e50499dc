package dev.redisrecipes.queues;

/** Thrown by a handler to make its job a dead letter at once. */
public final class DoNotRetryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DoNotRetryException(String message) {
    super(message);
  }

  public DoNotRetryException(String message, Throwable cause) {
    super(message, cause);
  }
}
