package dev.redisrecipes.social;

import dev.redisrecipes.spi.Reply;

/** A user's vote on an article. */
public enum Vote {
  UP("1"),
  DOWN("-1"),
  /** No vote. Casting it withdraws an earlier one. */
  NONE("0");

  final String stored;

  Vote(String stored) {
    this.stored = stored;
  }

  static Vote of(Reply stored) {
    return stored.isNil() ? NONE : stored.asLong() > 0 ? UP : DOWN;
  }
}
