package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * A key of the form {@code namespace:kind:{name|subject}:part}. The braces choose its slot.
 * Characters that would blur the form are percent-encoded, so different names never share a key.
 */
public final class Key {
  private static final CharMatcher IN_NAMESPACE = CharMatcher.anyOf("%{}");
  private static final CharMatcher IN_TAG = CharMatcher.anyOf("%{}|");
  private static final CharMatcher IN_PART = CharMatcher.anyOf("%{}:").precomputed();
  private static final CharMatcher IN_KIND = CharMatcher.inRange('a', 'z').or(CharMatcher.is('-'));

  private final String text;
  private final byte[] bytes;
  private final int slot;

  Key(String text) {
    this.text = text;
    this.bytes = text.getBytes(UTF_8);
    this.slot = JedisClusterCRC16.getSlot(bytes);
  }

  private Key(Key whole, String escapedPart) {
    this.text = whole.text + ":" + escapedPart;
    this.bytes = text.getBytes(UTF_8);
    this.slot = whole.slot;
  }

  static Key of(String escapedNamespace, String kind, String name, String... subjects) {
    checkArgument(
        !kind.isEmpty() && IN_KIND.matchesAllOf(kind),
        "A kind is lower-case letters and hyphens, but got '%s'",
        kind);
    StringBuilder text =
        new StringBuilder(escapedNamespace)
            .append(':')
            .append(kind)
            .append(":{")
            .append(escape(Limits.name(name, "name"), IN_TAG));
    for (String subject : subjects) {
      text.append('|').append(escape(Limits.name(subject, "id"), IN_TAG));
    }
    return new Key(text.append('}').toString());
  }

  /** A namespace as it stands in keys. */
  public static String escapeNamespace(String namespace) {
    return escape(namespace, IN_NAMESPACE);
  }

  /** Another key of the same structure, in the same slot. */
  public Key part(String part) {
    return new Key(this, escape(Limits.name(part, "id"), IN_PART));
  }

  byte[] bytes() {
    return bytes;
  }

  int slot() {
    return slot;
  }

  private static String escape(String text, CharMatcher special) {
    if (special.matchesNoneOf(text)) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    text.chars()
        .forEach(
            c ->
                escaped.append(
                    special.matches((char) c)
                        ? String.format("%%%02X", c)
                        : String.valueOf((char) c)));
    return escaped.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
