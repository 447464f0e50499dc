package dev.redisrecipes.embedded.protocol;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as Redis reads and prints them. */
public final class Numbers {
  public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";

  /** Compiled at first use, which a server's start does without. */
  private static final class Forms {
    static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    static final Pattern INFINITY = Pattern.compile("(?i)[-+]?inf(inity)?");
  }

  private Numbers() {}

  /** The integer that the text spells in its one canonical way. */
  public static @Nullable Long toLong(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    if (text.length() == first
        || text.length() > 20
        || text.charAt(first) < '1'
        || text.charAt(first) > '9') {
      return text.equals("0") ? Long.valueOf(0) : null;
    }
    if (text.length() < 19) {
      long size = 0;
      for (int i = first; i < text.length(); i++) {
        if (text.charAt(i) < '0' || text.charAt(i) > '9') {
          return null;
        }
        size = size * 10 + text.charAt(i) - '0';
      }
      return first == 0 ? size : -size;
    }
    try {
      return Long.valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  public static long parseLong(String text) {
    return parseLong(text, NOT_AN_INTEGER);
  }

  public static long parseLong(String text, String error) {
    Long value = toLong(text);
    if (value == null) {
      throw new CommandError(error);
    }
    return value;
  }

  public static double parseDouble(String text) {
    return parseDouble(text, "ERR value is not a valid float");
  }

  public static double parseDouble(String text, String error) {
    Long whole = text.length() < 16 && text.indexOf('.') < 0 ? toLong(text) : null;
    if (whole != null) {
      return whole.doubleValue();
    }
    if (Forms.INFINITY.matcher(text).matches()) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    double value = Forms.DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    if (!Double.isFinite(value)) {
      throw new CommandError(error);
    }
    return value;
  }

  public static long add(long a, long b) {
    try {
      return Math.addExact(a, b);
    } catch (ArithmeticException e) {
      throw new CommandError("ERR increment or decrement would overflow");
    }
  }

  /** The sum for {@code INCRBYFLOAT}, where Redis has more precision than a double. */
  public static String addDecimals(String a, String b) {
    if (!Double.isFinite(parseDouble(a) + parseDouble(b))) {
      throw new CommandError("ERR increment would produce NaN or Infinity");
    }
    return longDouble(decimal(a).add(decimal(b)))
        .setScale(17, RoundingMode.HALF_EVEN)
        .stripTrailingZeros()
        .toPlainString();
  }

  private static BigDecimal decimal(String text) {
    return parseDouble(text) == 0 ? BigDecimal.ZERO : longDouble(new BigDecimal(text));
  }

  /** Rounds to the 64 significant bits of x86's {@code long double}. */
  private static BigDecimal longDouble(BigDecimal exact) {
    double near = Math.abs(exact.doubleValue());
    int exponent =
        Math.getExponent(
                new BigDecimal(near).compareTo(exact.abs()) > 0 ? Math.nextDown(near) : near)
            - 63;
    BigDecimal unit =
        exponent < 0 ? new BigDecimal("0.5").pow(-exponent) : BigDecimal.valueOf(2).pow(exponent);
    return exact.divide(unit, 0, RoundingMode.HALF_EVEN).multiply(unit);
  }

  /** The exact value, rounded to this many decimals. */
  public static String fixed(double value, int decimals) {
    return Double.isFinite(value)
        ? new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString()
        : format(value);
  }

  /** The shortest text that reads back as the same double. */
  public static String format(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    double size = Math.abs(value);
    if (size == Math.rint(size) && size <= 0x1p62) {
      return sign + (long) size;
    }
    BigDecimal shortest = BigDecimal.valueOf(size).stripTrailingZeros();
    // Before JDK 19, Double.toString may give a digit too many.
    while (shortest.precision() > 1) {
      BigDecimal shorter = shortest.round(new MathContext(shortest.precision() - 1));
      if (shorter.doubleValue() != size) {
        break;
      }
      shortest = shorter.stripTrailingZeros();
    }
    int exponent = shortest.precision() - shortest.scale() - 1;
    boolean plain =
        shortest.scale() <= 0
            ? exponent < shortest.precision() + 7
            : shortest.scale() < 7 || Math.abs(exponent) < 4;
    return sign
        + (plain
            ? shortest.toPlainString()
            : shortest.movePointLeft(exponent).toPlainString()
                + (exponent < 0 ? "e" : "e+")
                + exponent);
  }
}
