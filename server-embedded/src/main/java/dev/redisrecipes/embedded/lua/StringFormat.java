package dev.redisrecipes.embedded.lua;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code string.format}. */
final class StringFormat {
  private static final Pattern DIRECTIVE =
      Pattern.compile("%([-+ #0]{0,5})(\\d{0,2})(?:\\.(\\d{0,2}))?(.?)", Pattern.DOTALL);

  private StringFormat() {}

  static String format(Arguments args) {
    String template = args.text(1);
    Matcher directive = DIRECTIVE.matcher(template);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int position = 1;
    while (directive.find()) {
      result.append(template, copied, directive.start());
      copied = directive.end();
      result.append(directive.group().equals("%%") ? "%" : convert(directive, args, ++position));
    }
    return result.append(template, copied, template.length()).toString();
  }

  private static String convert(Matcher directive, Arguments args, int position) {
    String flags = directive.group(1);
    int width = Integer.parseInt("0" + directive.group(2));
    int precision = directive.group(3) == null ? -1 : Integer.parseInt("0" + directive.group(3));
    String letter = directive.group(4);
    if (position > args.count()) {
      throw args.bad(position, "no value");
    }
    return switch (letter) {
      case "q" -> quote(args.text(position));
      case "c" ->
          pad("", String.valueOf((char) (args.integer(position) & 0xff)), flags, width, false);
      case "s" -> {
        String text = args.text(position);
        // Lua passes a string through C's formatting, which ends at a zero byte, unless it is long.
        if (text.indexOf('\0') >= 0 && (precision >= 0 || text.length() < 100)) {
          text = text.substring(0, text.indexOf('\0'));
        }
        yield pad(
            "",
            precision >= 0 && precision < text.length() ? text.substring(0, precision) : text,
            flags,
            width,
            false);
      }
      case "d", "i", "u", "o", "x", "X" ->
          integer(args.number(position), letter, flags, width, precision);
      case "e", "E", "f", "g", "G" ->
          real(args.number(position), letter, flags, width, precision < 0 ? 6 : precision);
      default ->
          throw new LuaError(
              letter.matches("\\d")
                  ? "invalid format (width or precision too long)"
                  : "invalid option '%" + letter + "' to 'format'");
    };
  }

  private static String integer(
      double number, String letter, String flags, int width, int precision) {
    boolean signed = letter.equals("d") || letter.equals("i");
    long value = Math.abs(number) < 0x1p63 ? (long) number : Long.MIN_VALUE;
    if (!signed && number >= 0x1p63) {
      value += (long) (number - 0x1p63);
    }
    int radix =
        switch (letter) {
          case "o" -> 8;
          case "x", "X" -> 16;
          default -> 10;
        };
    String digits =
        precision == 0 && value == 0
            ? ""
            : Long.toUnsignedString(signed && value < 0 ? -value : value, radix);
    digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
    String prefix = signed ? sign(value < 0, flags) : "";
    if (flags.contains("#") && value != 0 && radix != 10) {
      prefix = radix == 8 ? "0" : "0x";
    }
    String text = pad(prefix, digits, flags, width, precision < 0);
    return letter.equals("X") ? text.toUpperCase(Locale.ROOT) : text;
  }

  private static String real(double number, String letter, String flags, int width, int precision) {
    String text =
        switch (letter) {
          case "f" -> NumberFormats.fixed(number, precision);
          case "e", "E" -> NumberFormats.scientific(number, precision);
          default -> NumberFormats.general(number, precision, flags.contains("#"));
        };
    boolean negative = text.startsWith("-");
    text =
        pad(
            sign(negative, flags),
            text.substring(negative ? 1 : 0),
            flags,
            width,
            Double.isFinite(number));
    return Character.isUpperCase(letter.charAt(0)) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private static String sign(boolean negative, String flags) {
    if (negative || flags.contains("+")) {
      return negative ? "-" : "+";
    }
    return flags.contains(" ") ? " " : "";
  }

  private static String pad(
      String prefix, String body, String flags, int width, boolean zerosAllowed) {
    int missing = Math.max(0, width - prefix.length() - body.length());
    if (flags.contains("-")) {
      return prefix + body + " ".repeat(missing);
    }
    return zerosAllowed && flags.contains("0")
        ? prefix + "0".repeat(missing) + body
        : " ".repeat(missing) + prefix + body;
  }

  private static String quote(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\\n")
            .replace("\r", "\\r")
            .replace("\0", "\\000")
        + '"';
  }
}
