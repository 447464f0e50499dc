package dev.redisrecipes.internal;

import dev.redisrecipes.spi.Effect;

/** What a request does, and to which key. */
public record Operation(
    String name, Object key, int slot, Effect effect, boolean toleratesEviction) {
  @Override
  public String toString() {
    return name + " on " + key;
  }
}
