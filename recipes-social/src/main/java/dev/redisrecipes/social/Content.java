package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** The text and attributes of a post, a message or an article. */
record Content(String text, Map<String, String> attributes) {
  private static final int MOST_BYTES = 64 << 10;
  private static final Codec<String> TEXT = Codec.text();

  Content {
    requireNonNull(text, "The text is null");
    attributes = copyOf(attributes);
  }

  static Map<String, String> copyOf(Map<String, String> attributes) {
    attributes.forEach(
        (name, value) -> {
          Limits.name(name, "name of an attribute");
          requireNonNull(value, () -> "The attribute " + name + " is null");
        });
    return Map.copyOf(attributes);
  }

  /** Any leading texts, the text, then each attribute's name and value, all after their lengths. */
  byte[] encode(String... leading) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    for (String each : leading) {
      write(out, each);
    }
    write(out, text);
    attributes.forEach(
        (name, value) -> {
          write(out, name);
          write(out, value);
        });
    byte[] bytes = out.toByteArray();
    int size = bytes.length - Integer.BYTES * (leading.length + 1 + 2 * attributes.size());
    checkArgument(
        size <= MOST_BYTES, "The text and attributes have %s bytes, but the limit is 64 KiB", size);
    return bytes;
  }

  /** Reads the rest of the buffer. */
  static Content decode(ByteBuffer in) {
    String text = read(in);
    if (!in.hasRemaining()) {
      return new Content(text, Map.of());
    }
    Map<String, String> attributes = new HashMap<>();
    while (in.hasRemaining()) {
      attributes.put(read(in), read(in));
    }
    return new Content(text, attributes);
  }

  private static void write(ByteArrayDataOutput out, String text) {
    byte[] bytes = Payloads.encode(TEXT, text);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static String read(ByteBuffer in) {
    return Packed.text(in, in.getInt());
  }
}
