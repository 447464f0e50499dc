package dev.redisrecipes.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;

/** UTF-8 that refuses what it cannot carry, where {@code String} would put a question mark. */
public final class Utf8Text {
  private Utf8Text() {}

  public static byte[] encode(String text) {
    // This throws at an unpaired surrogate, and names its index.
    var unused = Utf8.encodedLength(text);
    return text.getBytes(UTF_8);
  }

  public static String decode(byte[] bytes) {
    checkArgument(Utf8.isWellFormed(bytes), "the bytes are not UTF-8");
    return new String(bytes, UTF_8);
  }
}
