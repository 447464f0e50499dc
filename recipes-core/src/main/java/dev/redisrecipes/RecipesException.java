package dev.redisrecipes;

import org.jspecify.annotations.Nullable;

/** The root of every failure that a recipe reports. */
public class RecipesException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RecipesException(String message) {
    super(message);
  }

  public RecipesException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
