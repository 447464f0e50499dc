package dev.redisrecipes;

import org.jspecify.annotations.Nullable;

/** A write was sent but not confirmed. It was applied once or not at all. */
public final class OutcomeUnknownException extends RecipesException {
  private static final long serialVersionUID = 1L;

  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
