package dev.redisrecipes.embedded.scripting;

import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaTable;
import java.util.ArrayList;
import java.util.List;

/** The {@code struct} library: numbers and strings in fixed binary layouts. */
final class StructLibrary {
  /** One item of a format. A size of 0 means that the data decides. */
  private record Field(char kind, int size, boolean bigEndian, int alignment) {
    boolean isText() {
      return kind == 'c' || kind == 's';
    }

    int paddingAt(int offset) {
      return isText() ? 0 : Math.floorMod(-offset, Math.min(size, alignment));
    }

    int shift(int index) {
      return 8 * (bigEndian ? size - 1 - index : index);
    }
  }

  private StructLibrary() {}

  static LuaTable create() {
    return new LuaTable()
        .define("pack", StructLibrary::pack)
        .defineMany("unpack", StructLibrary::unpack)
        .define("size", StructLibrary::size);
  }

  private static List<Field> parse(Arguments args) {
    String format = args.text(1);
    List<Field> fields = new ArrayList<>();
    boolean bigEndian = false;
    int alignment = 1;
    for (int at = 0; at < format.length(); ) {
      char kind = format.charAt(at++);
      int number = -1;
      while ("iIc!".indexOf(kind) >= 0
          && at < format.length()
          && Character.isDigit(format.charAt(at))) {
        if (number > Integer.MAX_VALUE / 20) {
          throw new LuaError("integral size overflow");
        }
        number = Math.max(0, number) * 10 + format.charAt(at++) - '0';
      }
      switch (kind) {
        case '>', '<', '=' -> bigEndian = kind == '>';
        case '!' -> alignment = number < 1 ? 8 : number;
        case ' ' -> {}
        default -> fields.add(new Field(kind, sizeOf(kind, number, args), bigEndian, alignment));
      }
    }
    return fields;
  }

  private static int sizeOf(char kind, int number, Arguments args) {
    return switch (kind) {
      case 'b', 'B', 'x' -> 1;
      case 'h', 'H' -> 2;
      case 'f' -> 4;
      case 'l', 'L', 'T', 'd' -> 8;
      case 's' -> 0;
      case 'c' -> number < 0 ? 1 : number;
      case 'i', 'I' -> {
        if (number == 0 || number > 8) {
          throw new LuaError("integral size " + number + " is outside the limits of 1 to 8");
        }
        yield number < 0 ? 4 : number;
      }
      default -> throw args.bad(1, "invalid format option '" + kind + "'");
    };
  }

  private static Object size(Arguments args) {
    int size = 0;
    for (Field field : parse(args)) {
      if (field.size() == 0) {
        throw args.bad(1, "options 'c0' - 's' have undefined sizes");
      }
      size += field.paddingAt(size) + field.size();
    }
    return (double) size;
  }

  private static Object pack(Arguments args) {
    StringBuilder packed = new StringBuilder();
    int position = 2;
    for (Field field : parse(args)) {
      packed.append("\0".repeat(field.paddingAt(packed.length())));
      if (field.isText()) {
        String text = args.text(position++);
        if (text.length() < field.size()) {
          throw args.bad(position, "string too short");
        }
        packed
            .append(text, 0, field.size() == 0 ? text.length() : field.size())
            .append(field.kind() == 's' ? "\0" : "");
      } else {
        long bits = field.kind() == 'x' ? 0 : toBits(field, args.number(position++));
        for (int i = 0; i < field.size(); i++) {
          packed.append((char) ((bits >> field.shift(i)) & 0xff));
        }
      }
    }
    return packed.toString();
  }

  private static Object[] unpack(Arguments args) {
    String data = args.text(2);
    int at = args.integer(3, 1) - 1;
    if (at < 0) {
      throw args.bad(3, "offset must be 1 or greater");
    }
    List<Object> values = new ArrayList<>();
    for (Field field : parse(args)) {
      at += field.paddingAt(at);
      int size = field.size() > 0 ? field.size() : variableSize(field, data, at, values);
      if (size < 0 || size > data.length() - at) {
        throw args.bad(2, "data string too short");
      }
      if (field.isText()) {
        values.add(data.substring(at, at + size - (field.kind() == 's' ? 1 : 0)));
      } else if (field.kind() != 'x') {
        long bits = 0;
        for (int i = 0; i < size; i++) {
          bits |= (long) data.charAt(at + i) << field.shift(i);
        }
        values.add(fromBits(field, bits));
      }
      at += size;
    }
    values.add(at + 1.0);
    return values.toArray();
  }

  private static int variableSize(Field field, String data, int at, List<Object> earlier) {
    if (field.kind() == 's') {
      int end = data.indexOf('\0', at);
      if (end < 0) {
        throw new LuaError("unfinished string in data");
      }
      return end + 1 - at;
    }
    if (!earlier.isEmpty() && earlier.remove(earlier.size() - 1) instanceof Double size) {
      return size.intValue();
    }
    throw new LuaError("format 'c0' needs a previous size");
  }

  private static long toBits(Field field, double number) {
    return switch (field.kind()) {
      case 'd' -> Double.doubleToRawLongBits(number);
      case 'f' -> Float.floatToRawIntBits((float) number);
      default -> number >= 0x1p63 ? (long) (number - 0x1p64) : (long) number;
    };
  }

  private static double fromBits(Field field, long bits) {
    int unused = 64 - 8 * field.size();
    return switch (field.kind()) {
      case 'd' -> Double.longBitsToDouble(bits);
      case 'f' -> Float.intBitsToFloat((int) bits);
      case 'b', 'h', 'i', 'l' -> (double) ((bits << unused) >> unused);
      default -> (double) bits + (bits < 0 ? 0x1p64 : 0);
    };
  }
}
