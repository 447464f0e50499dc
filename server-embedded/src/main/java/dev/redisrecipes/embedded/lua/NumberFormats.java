package dev.redisrecipes.embedded.lua;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** C's {@code %f}, {@code %e} and {@code %g}, which round the exact value where Java's do not. */
public final class NumberFormats {
  private NumberFormats() {}

  /** {@code %g} with this many significant digits. */
  public static String general(double value, int precision, boolean keepZeros) {
    if (!Double.isFinite(value)) {
      return notFinite(value);
    }
    int digits = Math.max(precision, 1);
    double size = Math.abs(value);
    if (!keepZeros && digits >= 14 && size < 1e14 && size == Math.rint(size)) {
      return sign(value) + (long) size;
    }
    BigDecimal rounded = round(size, digits);
    int exponent = exponent(rounded);
    boolean scientific = exponent < -4 || exponent >= digits;
    BigDecimal shown = scientific ? rounded.movePointLeft(exponent) : rounded;
    shown =
        keepZeros
            ? shown.setScale(digits - 1 - (scientific ? 0 : exponent), RoundingMode.HALF_EVEN)
            : shown.stripTrailingZeros();
    return sign(value) + shown.toPlainString() + (scientific ? suffix(exponent) : "");
  }

  static String fixed(double value, int decimals) {
    if (!Double.isFinite(value)) {
      return notFinite(value);
    }
    return sign(value)
        + new BigDecimal(Math.abs(value))
            .setScale(decimals, RoundingMode.HALF_EVEN)
            .toPlainString();
  }

  static String scientific(double value, int decimals) {
    if (!Double.isFinite(value)) {
      return notFinite(value);
    }
    BigDecimal rounded = round(Math.abs(value), decimals + 1);
    int exponent = exponent(rounded);
    return sign(value)
        + rounded.movePointLeft(exponent).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString()
        + suffix(exponent);
  }

  private static BigDecimal round(double size, int digits) {
    return new BigDecimal(size).round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private static int exponent(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }

  private static String suffix(int exponent) {
    return (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
  }

  private static String sign(double value) {
    return Double.doubleToRawLongBits(value) < 0 ? "-" : "";
  }

  private static String notFinite(double value) {
    return sign(value) + (Double.isNaN(value) ? "nan" : "inf");
  }
}
