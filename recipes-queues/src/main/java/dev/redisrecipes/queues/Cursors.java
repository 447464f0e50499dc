package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.spi.Limits;
import java.util.Base64;
import java.util.Optional;

/**
 * A page's cursor: a letter for the list that it belongs to, then a position, in URL-safe Base64.
 */
final class Cursors {
  private Cursors() {}

  static int pageSize(int size) {
    return (int) Limits.between(size, 1, 1000, "size of a page");
  }

  static Optional<String> encode(byte[] position) {
    return position.length == 0
        ? Optional.empty()
        : Optional.of(Base64.getUrlEncoder().withoutPadding().encodeToString(position));
  }

  static byte[] decode(String cursor, String list, int leastBytes) {
    requireNonNull(cursor, "The cursor is null");
    String refusal = "The cursor is not from a page of this list";
    byte[] position;
    try {
      position = Base64.getUrlDecoder().decode(cursor);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(refusal, e);
    }
    checkArgument(position.length >= leastBytes && position[0] == list.charAt(0), refusal);
    return position;
  }
}
