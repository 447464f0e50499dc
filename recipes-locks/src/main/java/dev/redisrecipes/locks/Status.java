package dev.redisrecipes.locks;

import dev.redisrecipes.spi.Reply;
import java.util.List;

/** How a request stands in Redis, in the order of the numbers in {@code stored.lua}. */
enum Status {
  GONE,
  WAITING,
  HELD,
  REVOKED,
  CANCELLED;

  private static final List<Status> BY_NUMBER = List.of(values());

  static Status of(Reply number) {
    return BY_NUMBER.get((int) number.asLong());
  }
}
