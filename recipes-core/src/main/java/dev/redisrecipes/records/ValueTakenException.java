package dev.redisrecipes.records;

import dev.redisrecipes.RecipesException;

/** Another record has this value in a unique field, so the record was not written. */
public final class ValueTakenException extends RecipesException {
  private static final long serialVersionUID = 1L;

  private final String field;
  private final String ownerId;

  ValueTakenException(String store, String field, String ownerId) {
    super("Record " + ownerId + " of " + store + " already has this " + field);
    this.field = field;
    this.ownerId = ownerId;
  }

  public String field() {
    return field;
  }

  /** The id of the record that has the value. */
  public String ownerId() {
    return ownerId;
  }
}
