package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.redisrecipes.spi.Limits;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The names of a login, all in URL-safe Base64. A token is the login's id and a secret of 192 bits.
 * The id begins with 12 bits of its user's tag, which choose the partition, so that a token leads
 * to its login and a user's logins share a slot.
 */
final class Tokens {
  static final int ID_LENGTH = 24;

  private static final int ROUTE_LENGTH = 2;
  private static final int TAG_LENGTH = 20;
  private static final int SECRET_LENGTH = 32;
  private static final Pattern ID = Pattern.compile("[\\w-]{" + ID_LENGTH + "}");
  private static final Pattern TOKEN =
      Pattern.compile("[\\w-]{" + (ID_LENGTH + SECRET_LENGTH) + "}");
  private static final SecureRandom RANDOM = new SecureRandom();

  private Tokens() {}

  /** Stands for a user in the indexes, with a fixed length. */
  static String tagOf(String user) {
    return base64(digest(Limits.name(user, "user"))).substring(0, TAG_LENGTH);
  }

  static String guestTag() {
    return random(TAG_LENGTH);
  }

  static String newId(String tag) {
    return routeOf(tag) + random(ID_LENGTH - ROUTE_LENGTH);
  }

  static String newToken(String id) {
    return id + random(SECRET_LENGTH);
  }

  static String routeOf(String tagOrId) {
    return tagOrId.substring(0, ROUTE_LENGTH);
  }

  /** The id in a token, unless the text cannot be one, as a browser's cookie may not. */
  static Optional<String> idIn(String token) {
    return TOKEN.matcher(requireNonNull(token, "The token is null")).matches()
        ? Optional.of(token.substring(0, ID_LENGTH))
        : Optional.empty();
  }

  /** The message leaves the text out, since it may be a token. */
  static String checkId(String id) {
    checkArgument(
        ID.matcher(requireNonNull(id, "The login's id is null")).matches(),
        "That is not a login's id: give Login.id(), and not the token");
    return id;
  }

  static byte[] digest(String text) {
    return Hashing.sha256().hashBytes(text.getBytes(UTF_8)).asBytes();
  }

  private static String random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return base64(bytes).substring(0, length);
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().encodeToString(bytes);
  }
}
