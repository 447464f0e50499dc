package dev.redisrecipes;

import org.jspecify.annotations.Nullable;

/** The call did not get through within its time limit. A write surely was not applied. */
public class UnavailableException extends RecipesException {
  private static final long serialVersionUID = 1L;

  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
