package dev.redisrecipes.embedded.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Arrays;

/** A string, which also serves as a bitmap and grows in place. */
public final class StringValue implements Value {
  private static final int MAX_LENGTH = 512 << 20;

  private byte[] bytes;
  private int length;

  public StringValue(String text) {
    bytes = text.getBytes(ISO_8859_1);
    length = bytes.length;
  }

  public int length() {
    return length;
  }

  public String text() {
    return slice(0, length);
  }

  public String slice(int from, int to) {
    return new String(bytes, from, to - from, ISO_8859_1);
  }

  /** The byte at an index, which is zero past the end. */
  public int byteAt(long index) {
    return index < length ? bytes[(int) index] & 0xff : 0;
  }

  public void setByte(int index, int value) {
    bytes[index] = (byte) value;
  }

  public boolean bit(long offset) {
    return (byteAt(offset >> 3) & (0x80 >> (offset & 7))) != 0;
  }

  public void setBit(long offset, boolean on) {
    growTo((offset >> 3) + 1);
    int mask = 0x80 >> (offset & 7);
    int index = (int) (offset >> 3);
    bytes[index] = (byte) (on ? bytes[index] | mask : bytes[index] & ~mask);
  }

  public void write(long offset, String text) {
    growTo(Math.min(offset, MAX_LENGTH) + text.length());
    System.arraycopy(text.getBytes(ISO_8859_1), 0, bytes, (int) offset, text.length());
  }

  public void growTo(long wanted) {
    if (wanted > MAX_LENGTH) {
      throw new CommandError("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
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
    if (length > 44) {
      return "raw";
    }
    return Numbers.toLong(text()) == null ? "embstr" : "int";
  }

  @Override
  public boolean isDrained() {
    return false;
  }
}
