package dev.redisrecipes.embedded.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.data.StringValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Strings as bitmaps. */
final class BitmapCommands {
  private BitmapCommands() {}

  static void addTo(CommandTable table) {
    table.read("getbit", 3, Keys.ONE, BitmapCommands::getBit);
    table.write("setbit", 4, Keys.ONE, BitmapCommands::setBit);
    table.read("bitcount", -2, Keys.ONE, BitmapCommands::count);
    table.read("bitpos", -3, Keys.ONE, BitmapCommands::position);
    table.write("bitop", -4, Keys.range(2, -1), BitmapCommands::combine);
  }

  /** A position counted in units of this many bits. */
  static long offset(String text, long unit) {
    Long count = Numbers.toLong(text);
    if (count == null || count < 0 || count >= 1L << 32 || count * unit >= 1L << 32) {
      throw new CommandError("ERR bit offset is not an integer or out of range");
    }
    return count * unit;
  }

  private static Object getBit(Request request) {
    String key = request.next();
    long offset = offset(request.next(), 1);
    return request.db().string(key).bit(offset);
  }

  private static Object setBit(Request request) {
    String key = request.next();
    long offset = offset(request.next(), 1);
    String bit = request.next();
    if (!bit.equals("0") && !bit.equals("1")) {
      throw new CommandError("ERR bit is not an integer or out of range");
    }
    StringValue value = request.db().string(key);
    boolean old = value.bit(offset);
    boolean changes = old != bit.equals("1") || offset / 8 >= value.length();
    value.setBit(offset, bit.equals("1"));
    if (changes) {
      request.db().save(key, value, "setbit");
    }
    return old;
  }

  /** Takes {@code [start [end [BYTE|BIT]]]}, and returns the bits that it means. */
  private static Span bits(Request request, StringValue value) {
    if (request.remaining() > 3) {
      throw CommandError.syntax();
    }
    long start = request.hasMore() ? request.nextLong() : 0;
    long stop = request.hasMore() ? request.nextLong() : -1;
    int unit = !request.hasMore() || request.either("BYTE", "BIT") ? 8 : 1;
    long size = value.length() * 8L / unit;
    Span span =
        request.name().equals("bitpos")
            ? Span.of(start, Math.max(stop, -size), size)
            : Span.inString(start, stop, size);
    return new Span(span.from() * unit, span.to() * unit);
  }

  private static Object count(Request request) {
    StringValue value = request.db().find(request.next(), StringValue.class);
    if (value == null) {
      return 0;
    }
    if (request.remaining() == 1) {
      throw CommandError.syntax();
    }
    Span span = bits(request, value);
    long count = 0;
    for (long at = span.from(); at < span.to(); ) {
      boolean wholeByte = at % 8 == 0 && at + 8 <= span.to();
      count +=
          wholeByte
              ? Integer.bitCount(value.byteAt(at / 8))
              : Boolean.compare(value.bit(at), false);
      at += wholeByte ? 8 : 1;
    }
    return count;
  }

  private static Object position(Request request) {
    String key = request.next();
    long wanted = request.nextLong();
    if (wanted != 0 && wanted != 1) {
      throw new CommandError("ERR The bit argument must be 1 or 0.");
    }
    if (!request.db().contains(key)) {
      return -wanted;
    }
    StringValue value = request.db().string(key);
    boolean openEnded = request.remaining() < 2;
    Span span = bits(request, value);
    for (long at = span.from(); at < span.to(); at++) {
      if (value.bit(at) == (wanted == 1)) {
        return at;
      }
    }
    return wanted == 0 && openEnded && span.length() > 0 ? span.to() : -1;
  }

  private static Object combine(Request request) {
    String name = request.option();
    IntBinaryOperator operator =
        switch (name) {
          case "AND" -> (a, b) -> a & b;
          case "OR" -> (a, b) -> a | b;
          case "XOR", "NOT" -> (a, b) -> a ^ b;
          default -> throw CommandError.syntax();
        };
    String target = request.next();
    if (name.equals("NOT") && request.remaining() != 1) {
      throw new CommandError("ERR BITOP NOT must be called with a single source key.");
    }
    List<StringValue> sources = request.rest().stream().map(request.db()::string).toList();
    byte[] result = new byte[sources.stream().mapToInt(StringValue::length).max().orElse(0)];
    Arrays.fill(result, (byte) (name.equals("AND") || name.equals("NOT") ? 0xff : 0));
    for (StringValue source : sources) {
      for (int i = 0; i < result.length; i++) {
        result[i] = (byte) operator.applyAsInt(result[i], source.byteAt(i));
      }
    }
    if (result.length == 0) {
      request.db().delete(target);
    } else {
      request.db().replace(target, new StringValue(new String(result, ISO_8859_1)), "set");
    }
    return result.length;
  }
}
