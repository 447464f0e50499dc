package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;

/** Reads what {@link Out} wrote, from a range of an array. */
final class In {
  final byte[] bytes;
  final int end;
  int at;

  In(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  In(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.at = from;
    this.end = to;
  }

  boolean hasMore() {
    return at < end;
  }

  int count() {
    return (int) number();
  }

  long number() {
    byte next = bytes[at++];
    long value = next & 0x7F;
    for (int shift = 7; next < 0; shift += 7) {
      next = bytes[at++];
      value |= (next & 0x7FL) << shift;
    }
    return value;
  }

  long fixed(int width) {
    long value = 0;
    for (int i = 0; i < width; i++) {
      value = (value << 8) | (bytes[at++] & 0xFF);
    }
    return value;
  }

  double real() {
    return Double.longBitsToDouble(fixed(Double.BYTES));
  }

  /** The next bytes, as a range of their own. */
  In take(int length) {
    at += length;
    return new In(bytes, at - length, at);
  }

  In sized() {
    return take(count());
  }

  String text() {
    return sized().asText(UTF_8);
  }

  String asText(Charset charset) {
    return new String(bytes, at, end - at, charset);
  }

  byte[] toBytes() {
    return Arrays.copyOfRange(bytes, at, end);
  }

  In copy() {
    return new In(bytes, at, end);
  }
}
