package dev.redisrecipes.spi;

/** What a call does to the data, which decides whether it is resent and how it is confirmed. */
public enum Effect {
  /** Writes nothing. It is retried, and a replica may serve it. */
  READ,
  /** Writes nothing, and must see every earlier write. It is retried, on the primary. */
  FRESH_READ,
  /** Would do harm if repeated. It is sent once, so after a lost reply its outcome is unknown. */
  WRITE,
  /** Does no harm if repeated, however late. It is retried, and not confirmed. */
  REPEATABLE,
  /**
   * Repeatable, and vital: confirmed as the {@code Durability} asks. A repeat that finds its work
   * done must still write something, since {@code WAIT} covers only its own connection's changes.
   */
  CONFIRMED,
  /** As {@link #CONFIRMED}, but Redis refuses it once the call's time is up. For scripts only. */
  CONFIRMED_IN_TIME,
  /**
   * Vital, and would do harm if repeated. It is retried and confirmed, and a receipt makes it apply
   * once and repeat its first result. For scripts only.
   */
  ONCE;

  public boolean isRead() {
    return this == READ || this == FRESH_READ;
  }

  public boolean isVital() {
    return this == CONFIRMED || hasDeadline();
  }

  public boolean hasDeadline() {
    return this == CONFIRMED_IN_TIME || this == ONCE;
  }
}
