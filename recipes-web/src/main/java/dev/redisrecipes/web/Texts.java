package dev.redisrecipes.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A list of strings in one hash field, each after its length, as {@code texts.lua} keeps it. */
final class Texts {
  private Texts() {}

  static byte[] pack(Iterable<String> texts) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    for (String text : texts) {
      byte[] bytes = Payloads.encode(Codec.text(), text);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    return out.toByteArray();
  }

  /** A missing field is an empty list. */
  static List<String> unpack(Reply field) {
    List<String> texts = new ArrayList<>();
    ByteBuffer in = ByteBuffer.wrap(field.isNil() ? new byte[0] : field.asBytes());
    while (in.hasRemaining()) {
      int length = in.getInt();
      texts.add(new String(in.array(), in.position(), length, UTF_8));
      in.position(in.position() + length);
    }
    return Collections.unmodifiableList(texts);
  }

  /** Names and values in turn, in their order. */
  static <V> Map<String, V> unpackPairs(Reply field, Function<String, V> value) {
    Map<String, V> pairs = new LinkedHashMap<>();
    for (Iterator<String> texts = unpack(field).iterator(); texts.hasNext(); ) {
      pairs.put(texts.next(), value.apply(texts.next()));
    }
    return Collections.unmodifiableMap(pairs);
  }
}
