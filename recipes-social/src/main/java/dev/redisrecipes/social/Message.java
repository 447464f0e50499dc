package dev.redisrecipes.social;

import java.time.Instant;
import java.util.Map;

/**
 * A message of a chat room.
 *
 * @param id its place in the room: 1, 2, 3 and so on, with no gap
 * @param time the server's time of sending
 * @param missedBefore how many messages before this one the room's hard cap dropped before the
 *     member had read them. It is 0 in a history, and in a room with no cap.
 */
public record Message(
    String room,
    long id,
    String sender,
    Instant time,
    String text,
    Map<String, String> attributes,
    long missedBefore) {
  public Message {
    attributes = Map.copyOf(attributes);
  }

  Message afterMissing(long missed) {
    return new Message(room, id, sender, time, text, attributes, missed);
  }
}
