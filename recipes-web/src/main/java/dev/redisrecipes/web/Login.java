package dev.redisrecipes.web;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A login of a {@link SessionStore}, as it was when it was read.
 *
 * @param id stays the same when the token is rotated. It logs nobody in, so it may be shown and
 *     logged.
 * @param user empty for a guest
 * @param endsBy when it ends however much it is used
 */
public record Login(
    String id,
    Optional<String> user,
    Map<String, String> attributes,
    Instant started,
    Instant lastUsed,
    Instant endsBy) {
  /** Leaves out the attributes, among which may be secrets. */
  @Override
  public String toString() {
    return "Login " + id + " of " + user.orElse("a guest");
  }
}
