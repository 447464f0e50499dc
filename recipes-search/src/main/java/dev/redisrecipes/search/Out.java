package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing array of bytes. Numbers are varints: seven bits a byte, the lowest first. */
final class Out {
  private byte[] bytes = new byte[16];
  private int size;

  void number(long value) {
    reserve(value >>> 7 == 0 ? 1 : 10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  /** A big-endian number of a fixed width, as Lua's {@code struct} has it. */
  void fixed(long value, int width) {
    reserve(width);
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
      bytes[size++] = (byte) (value >>> shift);
    }
  }

  void real(double value) {
    fixed(Double.doubleToLongBits(value), Double.BYTES);
  }

  void raw(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
  }

  void raw(Out other) {
    raw(other.bytes, 0, other.size);
  }

  void sized(byte[] source) {
    number(source.length);
    raw(source, 0, source.length);
  }

  void sized(Out other) {
    number(other.size);
    raw(other);
  }

  void text(String text) {
    sized(text.getBytes(UTF_8));
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * size));
    }
  }
}
