package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Conversions between Lua's types. */
public final class Values {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern HEX = Pattern.compile("[-+]?0[xX]\\p{XDigit}+");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(inf|infinity|nan)");

  private Values() {}

  /** The results of a function. */
  public static Object[] of(Object... values) {
    return values;
  }

  public static Object first(Object[] values) {
    return values.length == 0 ? NIL : values[0];
  }

  public static boolean isTrue(Object value) {
    return value instanceof Boolean flag ? flag : value != NIL;
  }

  public static String typeName(Object value) {
    if (value instanceof Double) {
      return "number";
    }
    if (value instanceof String) {
      return "string";
    }
    if (value instanceof Boolean) {
      return "boolean";
    }
    if (value instanceof LuaTable) {
      return "table";
    }
    if (value instanceof LuaFunction) {
      return "function";
    }
    return value == NIL ? "nil" : "userdata";
  }

  /** The number that a value is or spells. */
  public static @Nullable Double toNumber(Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (!(value instanceof String string)) {
      return null;
    }
    // Lua reads a number as a C string, which ends at a zero byte.
    int end = string.indexOf('\0');
    String text = (end < 0 ? string : string.substring(0, end)).strip();
    if (DECIMAL.matcher(text).matches()) {
      return Double.valueOf(text);
    }
    if (HEX.matcher(text).matches()) {
      return Double.valueOf(text + "p0");
    }
    if (NOT_FINITE.matcher(text).matches()) {
      boolean infinite = text.toLowerCase(Locale.ROOT).contains("inf");
      return (infinite ? Double.POSITIVE_INFINITY : Double.NaN) * (text.startsWith("-") ? -1 : 1);
    }
    return null;
  }

  /** The text of a string or a number. */
  public static @Nullable String toText(Object value) {
    if (value instanceof Double number) {
      return NumberFormats.general(number, 14, false);
    }
    return value instanceof String text ? text : null;
  }

  /** What {@code tostring} gives when there is no metamethod. */
  public static String display(Object value) {
    String text = toText(value);
    if (text != null) {
      return text;
    }
    if (value == NIL || value instanceof Boolean) {
      return value == NIL ? "nil" : value.toString();
    }
    return String.format("%s: 0x%08x", typeName(value), System.identityHashCode(value));
  }

  static boolean rawEquals(Object left, Object right) {
    return (left instanceof Double a && right instanceof Double b)
        ? a.doubleValue() == b.doubleValue()
        : left.equals(right);
  }
}
