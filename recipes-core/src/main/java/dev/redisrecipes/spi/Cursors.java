package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.Base64;

/**
 * A position in a list as a page's cursor: URL-safe Base64, with a checksum that refuses a damaged
 * cursor or one of another list.
 */
public final class Cursors {
  private static final int CHECKSUM_BYTES = 4;
  private static final String REFUSAL = "The cursor is not from a page of this list";

  private Cursors() {}

  /** Checks the size of a page, which is from 1 to 1,000. */
  @CanIgnoreReturnValue
  public static int pageSize(int size) {
    return (int) Limits.between(size, 1, 1000, "size of a page");
  }

  /** The cursor of a position. Any text that is the same on every instance names the list. */
  public static String encode(String list, byte[] position) {
    byte[] checksum =
        Hashing.crc32().newHasher().putString(list, UTF_8).putBytes(position).hash().asBytes();
    return Base64.getUrlEncoder().withoutPadding().encodeToString(Bytes.concat(checksum, position));
  }

  /** The position in a cursor of this list, which has at least {@code leastBytes}. */
  public static byte[] decode(String list, String cursor, int leastBytes) {
    requireNonNull(cursor, "The cursor is null");
    byte[] bytes;
    try {
      bytes = Base64.getUrlDecoder().decode(cursor);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(REFUSAL, e);
    }
    checkArgument(bytes.length >= CHECKSUM_BYTES + leastBytes, REFUSAL);
    byte[] position = Arrays.copyOfRange(bytes, CHECKSUM_BYTES, bytes.length);
    checkArgument(encode(list, position).equals(cursor), REFUSAL);
    return position;
  }
}
