package dev.redisrecipes.social;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * An article on a board, as it stood when it was read.
 *
 * @param time the server's time of posting, in whole milliseconds
 * @param score that time in seconds since the epoch, plus the weight of each up vote, less that of
 *     each down vote
 */
public record Article(
    String id,
    String author,
    String title,
    String link,
    Map<String, String> attributes,
    Instant time,
    long upVotes,
    long downVotes,
    double score,
    Set<String> groups) {
  public Article {
    attributes = Map.copyOf(attributes);
    groups = Set.copyOf(groups);
  }
}
