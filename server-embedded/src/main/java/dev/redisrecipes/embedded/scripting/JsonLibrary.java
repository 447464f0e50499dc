package dev.redisrecipes.embedded.scripting;

import static dev.redisrecipes.embedded.lua.Nil.NIL;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaFunction;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.NumberFormats;
import dev.redisrecipes.embedded.lua.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The {@code cjson} library: its settings, and encoding. */
final class JsonLibrary {
  /** {@code cjson.null}. */
  enum Null {
    NULL
  }

  private final Map<String, Object[]> settings = new HashMap<>();

  private JsonLibrary() {}

  static LuaTable create() {
    JsonLibrary json = new JsonLibrary();
    LuaTable library =
        new LuaTable().set("null", Null.NULL).set("_NAME", "cjson").set("_VERSION", "2.1.0");
    library.define("encode", args -> json.encode(only(args)));
    library.define(
        "decode",
        args -> {
          only(args);
          return new JsonParser(
                  args.text(1),
                  json.number("decode_max_depth", 0),
                  json.isOn("decode_invalid_numbers"))
              .parseAll();
        });
    library.define("new", args -> create());
    json.setting(library, "encode_sparse_array", false, 2.0, 10.0);
    json.setting(library, "encode_max_depth", 1000.0);
    json.setting(library, "decode_max_depth", 1000.0);
    json.setting(library, "encode_number_precision", 14.0);
    json.setting(library, "encode_keep_buffer", true);
    json.setting(library, "encode_invalid_numbers", false);
    json.setting(library, "decode_invalid_numbers", true);
    return library;
  }

  private static Object only(Arguments args) {
    if (args.count() != 1) {
      throw args.bad(1, "expected 1 argument");
    }
    return args.get(1);
  }

  /** A function that changes the values that it is given, and returns them all. */
  private void setting(LuaTable library, String name, Object... values) {
    settings.put(name, values);
    library.defineMany(
        name,
        args -> {
          for (int i = 0; i < values.length; i++) {
            Object given = args.get(i + 1);
            if (given != NIL) {
              values[i] =
                  values[i] instanceof Double
                      ? (Object) (double) args.integer(i + 1)
                      : given.equals("on") || given.equals("off") ? given.equals("on") : given;
            }
          }
          return values.clone();
        });
  }

  private Object setting(String name, int index) {
    return requireNonNull(settings.get(name))[index];
  }

  private int number(String name, int index) {
    return ((Double) setting(name, index)).intValue();
  }

  private boolean isOn(String name) {
    return Values.isTrue(setting(name, 0));
  }

  private String encode(Object value) {
    StringBuilder out = new StringBuilder();
    write(out, value, 0);
    return out.toString();
  }

  private void write(StringBuilder out, Object value, int depth) {
    if (value instanceof String text) {
      quote(out, text);
    } else if (value instanceof Double number) {
      out.append(format(number));
    } else if (value instanceof LuaTable table) {
      if (depth >= number("encode_max_depth", 0)) {
        throw new LuaError("Cannot serialise, excessive nesting (" + (depth + 1) + ")");
      }
      writeTable(out, table, depth + 1);
    } else if (value instanceof LuaFunction) {
      throw new LuaError("Cannot serialise function: type not supported");
    } else {
      out.append(value instanceof Boolean ? value : "null");
    }
  }

  private String format(double number) {
    if (!Double.isFinite(number) && !isOn("encode_invalid_numbers")) {
      throw new LuaError("Cannot serialise number: must not be NaN or Inf");
    }
    if (!Double.isFinite(number) && setting("encode_invalid_numbers", 0).equals("null")) {
      return "null";
    }
    return Double.isNaN(number)
        ? "nan"
        : NumberFormats.general(number, number("encode_number_precision", 0), false);
  }

  private void writeTable(StringBuilder out, LuaTable table, int depth) {
    int length = arrayLength(table);
    out.append(length > 0 ? '[' : '{');
    int start = out.length();
    for (int i = 1; i <= length; i++) {
      write(out.append(i > 1 ? "," : ""), table.get(i), depth);
    }
    if (length == 0) {
      table.forEach(
          (key, value) -> {
            if (Values.toText(key) == null) {
              throw new LuaError(
                  "Cannot serialise "
                      + Values.typeName(key)
                      + ": table key must be a number or string");
            }
            quote(
                out.append(out.length() > start ? "," : ""),
                key instanceof Double number ? format(number) : (String) key);
            write(out.append(':'), value, depth);
          });
    }
    out.append(length > 0 ? ']' : '}');
  }

  /** 0 for a table that is written as an object. */
  private int arrayLength(LuaTable table) {
    List<Object> keys = new ArrayList<>();
    table.forEach((key, value) -> keys.add(key));
    if (!keys.stream()
        .allMatch(key -> key instanceof Double index && index >= 1 && index == Math.rint(index))) {
      return 0;
    }
    int highest = keys.stream().mapToInt(key -> ((Double) key).intValue()).max().orElse(0);
    long ratio = number("encode_sparse_array", 1);
    if (ratio == 0
        || highest <= keys.size() * ratio
        || highest <= number("encode_sparse_array", 2)) {
      return highest;
    }
    if (!isOn("encode_sparse_array")) {
      throw new LuaError("Cannot serialise table: excessively sparse array");
    }
    return 0;
  }

  private static void quote(StringBuilder out, String text) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int known = JsonParser.ESCAPED.indexOf(c);
      if (known >= 0) {
        out.append('\\').append(JsonParser.ESCAPES.charAt(known));
      } else if (c < ' ' || c == 127) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    out.append('"');
  }
}
