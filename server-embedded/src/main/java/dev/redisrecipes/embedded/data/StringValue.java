package dev.redisrecipes.embedded.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A string. It is kept as it came until it is edited, and then grows in place. */
public final class StringValue implements Value {
  private static final int MAX_LENGTH = 512 << 20;
  private static final byte[] NO_BYTES = {};

  private @Nullable String unedited;
  private byte[] bytes = NO_BYTES;
  private int length;

  public StringValue(String text) {
    unedited = text;
    length = text.length();
  }

  public int length() {
    return length;
  }

  public String text() {
    return unedited != null ? unedited : slice(0, length);
  }

  public String slice(int from, int to) {
    return unedited != null
        ? unedited.substring(from, to)
        : new String(bytes, from, to - from, ISO_8859_1);
  }

  /** The byte at an index, which is zero past the end. */
  public int byteAt(long index) {
    if (index >= length) {
      return 0;
    }
    return unedited != null ? unedited.charAt((int) index) : bytes[(int) index] & 0xff;
  }

  public void setByte(int index, int value) {
    growTo(index + 1L);
    bytes[index] = (byte) value;
  }

  public boolean bit(long offset) {
    return (byteAt(offset >> 3) & (0x80 >> (offset & 7))) != 0;
  }

  public void setBit(long offset, boolean on) {
    int mask = 0x80 >> (offset & 7);
    int index = (int) (offset >> 3);
    setByte(index, on ? byteAt(index) | mask : byteAt(index) & ~mask);
  }

  public void write(long offset, String text) {
    growTo(Math.min(offset, MAX_LENGTH) + text.length());
    System.arraycopy(text.getBytes(ISO_8859_1), 0, bytes, (int) offset, text.length());
  }

  public void growTo(long wanted) {
    if (wanted > MAX_LENGTH) {
      throw new CommandError("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    if (unedited != null) {
      bytes = unedited.getBytes(ISO_8859_1);
      unedited = null;
    }
    if (wanted > bytes.length) {
      bytes = Arrays.copyOf(bytes, (int) Math.max(wanted, Math.min(MAX_LENGTH, 2L * bytes.length)));
    }
    length = (int) Math.max(length, wanted);
  }

  @Override
  public String type() {
    return "string";
  }

  @Override
  public String encoding() {
    if (unedited == null || length > 44) {
      return "raw";
    }
    return Numbers.toLong(unedited) == null ? "embstr" : "int";
  }

  @Override
  public boolean isDrained() {
    return false;
  }

  @Override
  public Value copy() {
    StringValue copy = new StringValue(text());
    if (unedited == null) {
      copy.growTo(0);
    }
    return copy;
  }

  @Override
  public long estimatedBytes() {
    return length;
  }
}
