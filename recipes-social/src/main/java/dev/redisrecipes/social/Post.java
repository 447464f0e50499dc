package dev.redisrecipes.social;

import java.time.Instant;
import java.util.Map;

/**
 * A post on a timeline.
 *
 * @param time the server's time of posting, or the caller's, in whole microseconds
 * @param text empty for a post whose text lives elsewhere
 */
public record Post(
    String id, String author, Instant time, String text, Map<String, String> attributes) {
  public Post {
    attributes = Map.copyOf(attributes);
  }
}
