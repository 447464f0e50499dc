package dev.redisrecipes.embedded.scripting;

import static dev.redisrecipes.embedded.lua.Nil.NIL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaTable;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The {@code cmsgpack} library. */
final class MessagePackLibrary {
  private static final int MAX_NESTING = 16;

  private MessagePackLibrary() {}

  static LuaTable create() {
    return new LuaTable()
        .define("pack", MessagePackLibrary::pack)
        .defineMany(
            "unpack", args -> Arrays.stream(unpack(args, Integer.MAX_VALUE, 0)).skip(1).toArray())
        .defineMany("unpack_one", args -> unpack(args, 1, args.integer(2, 0)))
        .defineMany("unpack_limit", args -> unpack(args, args.integer(2), args.integer(3, 0)));
  }

  private static Object pack(Arguments args) {
    if (args.count() == 0) {
      throw args.bad(0, "MessagePack pack needs input.");
    }
    StringBuilder out = new StringBuilder();
    for (Object value : args.from(1)) {
      write(out, value, 0);
    }
    return out.toString();
  }

  private static void write(StringBuilder out, Object value, int depth) {
    if (value instanceof String text) {
      int length = text.length();
      if (length < 32 || length > 0xff) {
        header(out, length, 0xa0, 32, 0xda);
      } else {
        put(out, 0xd9, length, 1);
      }
      out.append(text);
    } else if (value instanceof Double number) {
      writeNumber(out, number);
    } else if (value instanceof Boolean flag) {
      put(out, flag ? 0xc3 : 0xc2, 0, 0);
    } else if (value instanceof LuaTable table && depth < MAX_NESTING) {
      writeTable(out, table, depth + 1);
    } else {
      put(out, 0xc0, 0, 0);
    }
  }

  private static void writeNumber(StringBuilder out, double number) {
    long whole = (long) number;
    if (number != Math.rint(number) || Math.abs(number) >= 0x1p63) {
      if ((float) number == number) {
        put(out, 0xca, Float.floatToIntBits((float) number), 4);
      } else {
        put(out, 0xcb, Double.doubleToRawLongBits(number), 8);
      }
    } else if (whole >= -32 && whole < 128) {
      put(out, (int) whole & 0xff, 0, 0);
    } else {
      int bits = 64 - Long.numberOfLeadingZeros(whole < 0 ? ~whole << 1 : whole);
      int step = 0;
      while (8 << step < bits) {
        step++;
      }
      put(out, (whole < 0 ? 0xd0 : 0xcc) + step, whole, 1 << step);
    }
  }

  private static void writeTable(StringBuilder out, LuaTable table, int depth) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    table.forEach(entries::put);
    boolean isArray = IntStream.rangeClosed(1, entries.size()).allMatch(i -> table.get(i) != NIL);
    header(out, entries.size(), isArray ? 0x90 : 0x80, 16, isArray ? 0xdc : 0xde);
    entries.forEach(
        (key, value) -> {
          if (!isArray) {
            write(out, key, depth);
          }
          write(out, value, depth);
        });
  }

  private static void header(
      StringBuilder out, int size, int shortTag, int shortLimit, int longTag) {
    if (size < shortLimit) {
      put(out, shortTag | size, 0, 0);
    } else if (size <= 0xffff) {
      put(out, longTag, size, 2);
    } else {
      put(out, longTag + 1, size, 4);
    }
  }

  private static void put(StringBuilder out, int tag, long value, int bytes) {
    out.append((char) tag);
    for (int i = bytes - 1; i >= 0; i--) {
      out.append((char) ((value >> (8 * i)) & 0xff));
    }
  }

  /** Returns the offset of what is left, or -1, followed by the values. */
  private static Object[] unpack(Arguments args, int most, int offset) {
    ByteBuffer in = ByteBuffer.wrap(args.text(1).getBytes(ISO_8859_1));
    if (offset < 0 || most < 0) {
      throw new LuaError(
          "Invalid request to unpack with offset of "
              + offset
              + " and limit of "
              + in.limit()
              + ".");
    }
    if (offset > in.limit()) {
      throw new LuaError(
          "Start offset " + offset + " greater than input length " + in.limit() + ".");
    }
    in.position(offset);
    List<Object> values = new ArrayList<>();
    try {
      while (in.hasRemaining() && values.size() < most) {
        values.add(read(in));
      }
    } catch (BufferUnderflowException e) {
      throw new LuaError("Missing bytes in input.");
    }
    values.add(0, in.hasRemaining() ? in.position() : -1.0);
    return values.toArray();
  }

  private static Object read(ByteBuffer in) {
    int tag = in.get() & 0xff;
    if (tag < 0x80 || tag >= 0xe0) {
      return (double) (byte) tag;
    }
    if (tag < 0xc0) {
      return tag < 0xa0 ? readTable(in, tag & 0xf, tag >= 0x90) : readText(in, tag & 0x1f);
    }
    return switch (tag) {
      case 0xc0 -> NIL;
      case 0xc2, 0xc3 -> tag == 0xc3;
      case 0xca -> (double) in.getFloat();
      case 0xcb -> in.getDouble();
      case 0xcc, 0xcd, 0xce, 0xcf -> (double) unsigned(in, 1 << (tag - 0xcc));
      case 0xd0 -> (double) in.get();
      case 0xd1 -> (double) in.getShort();
      case 0xd2 -> (double) in.getInt();
      case 0xd3 -> (double) in.getLong();
      case 0xd9, 0xda, 0xdb -> readText(in, unsigned(in, 1 << (tag - 0xd9)));
      case 0xdc, 0xdd, 0xde, 0xdf -> readTable(in, unsigned(in, 2 << (tag & 1)), tag < 0xde);
      default -> throw new LuaError("Bad data format in input.");
    };
  }

  private static long unsigned(ByteBuffer in, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = (value << 8) | (in.get() & 0xff);
    }
    return value;
  }

  private static String readText(ByteBuffer in, long length) {
    if (length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private static LuaTable readTable(ByteBuffer in, long size, boolean isArray) {
    LuaTable table = new LuaTable();
    for (long i = 1; i <= size; i++) {
      table.set(isArray ? (Object) (double) i : read(in), read(in));
    }
    return table;
  }
}
