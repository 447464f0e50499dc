package dev.redisrecipes;

import org.jspecify.annotations.Nullable;

/** A value cannot be encoded, or a stored one no longer decodes. */
public final class CodecException extends RecipesException {
  private static final long serialVersionUID = 1L;

  public CodecException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
