package dev.redisrecipes.embedded.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** Bytes that arrive at one end and leave at the other. */
final class ByteQueue {
  private static final int USUAL_CAPACITY = 16 << 10;
  // The JDK copies a heap buffer whole before each transfer, however little the socket takes.
  private static final int MAX_TRANSFER = 256 << 10;

  private byte[] bytes = new byte[USUAL_CAPACITY];
  private int head;
  private int tail;

  int size() {
    return tail - head;
  }

  byte peek(int offset) {
    return bytes[head + offset];
  }

  int indexOf(char wanted) {
    for (int i = head; i < tail; i++) {
      if (bytes[i] == wanted) {
        return i - head;
      }
    }
    return -1;
  }

  /** Removes {@code length} bytes and the {@code skip} that follow them. */
  String take(int length, int skip) {
    String text = new String(bytes, head, length, ISO_8859_1);
    drop(length + skip);
    return text;
  }

  void drop(int count) {
    head += count;
    if (head == tail) {
      head = 0;
      tail = 0;
      if (bytes.length > MAX_TRANSFER) {
        bytes = new byte[USUAL_CAPACITY];
      }
    }
  }

  void append(char type) {
    reserve(1);
    bytes[tail++] = (byte) type;
  }

  @SuppressWarnings("deprecation") // It keeps each char's low byte, which here is all of it.
  void appendLine(String text) {
    reserve(text.length() + 2);
    text.getBytes(0, text.length(), bytes, tail);
    tail += text.length();
    bytes[tail++] = '\r';
    bytes[tail++] = '\n';
  }

  void appendLine(char type, long number) {
    append(type);
    if (number >= 0 && number < 10) {
      append((char) ('0' + number));
      appendLine("");
    } else {
      appendLine(Long.toString(number));
    }
  }

  /** Returns false at the end of the stream. */
  boolean readFrom(ReadableByteChannel channel) throws IOException {
    reserve(USUAL_CAPACITY / 2);
    int count =
        channel.read(ByteBuffer.wrap(bytes, tail, Math.min(MAX_TRANSFER, bytes.length - tail)));
    tail += Math.max(0, count);
    return count >= 0;
  }

  void writeTo(WritableByteChannel channel) throws IOException {
    int written = 1;
    while (size() > 0 && written > 0) {
      written = channel.write(ByteBuffer.wrap(bytes, head, Math.min(MAX_TRANSFER, size())));
      drop(written);
    }
  }

  private void reserve(int extra) {
    if (bytes.length - tail >= extra) {
      return;
    }
    long needed = (long) size() + extra;
    byte[] target =
        needed <= bytes.length / 2
            ? bytes
            : new byte[Math.toIntExact(needed + needed / 2 + USUAL_CAPACITY)];
    System.arraycopy(bytes, head, target, 0, size());
    tail = size();
    head = 0;
    bytes = target;
  }
}
