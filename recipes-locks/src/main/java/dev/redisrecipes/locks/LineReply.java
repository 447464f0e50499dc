package dev.redisrecipes.locks;

import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.List;

/**
 * What a script of the line answered.
 *
 * @param hint the caller's own requests that have been served
 * @param millisUntilMove until the line may move by itself; 0 if it has work left now
 * @param positions how the requests that were asked about stand
 * @param ahead after {@code enter}, the id of the waiter just ahead, or else empty
 */
record LineReply(String hint, long millisUntilMove, List<Position> positions, String ahead) {
  /** After {@code enter}, a request that is {@code GONE} has the limit in place of a token. */
  record Position(Status status, long token) {}

  static LineReply ofEnter(Reply reply) {
    return reply.isArray()
        ? of(reply)
        : new LineReply("", Long.MAX_VALUE, List.of(new Position(Status.HELD, reply.asLong())), "");
  }

  static LineReply of(Reply reply) {
    if (!reply.isArray()) {
      return new LineReply("", Long.MAX_VALUE, List.of(), "");
    }
    List<Position> positions = new ArrayList<>();
    for (int i = 2; i + 1 < reply.size(); i += 2) {
      positions.add(new Position(Status.of(reply.get(i)), reply.get(i + 1).asLong()));
    }
    String ahead = reply.size() % 2 == 1 ? reply.get(reply.size() - 1).asText() : "";
    return new LineReply(reply.get(0).asText(), reply.get(1).asLong(), positions, ahead);
  }

  /** Whether a refusal may be owed to expired requests that Redis has not finished clearing. */
  boolean isBusyForNow() {
    return first().status() == Status.GONE && millisUntilMove == 0;
  }

  Position first() {
    return positions.get(0);
  }
}
