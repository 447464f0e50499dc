package dev.redisrecipes.embedded.scripting;

import static dev.redisrecipes.embedded.lua.Nil.NIL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.Values;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code cjson.decode}. */
final class JsonParser {
  static final String ESCAPES = "\"\\/bfnrt";
  static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private static final Pattern STRICT_NUMBER =
      Pattern.compile("-?(0(?!\\d)|[1-9]\\d*)(\\.\\d*)?([eE][-+]?\\d+)?");
  private static final Pattern LAX_NUMBER =
      Pattern.compile("(?i)[-+]?(0x\\p{XDigit}+|\\d+(\\.\\d*)?(e[-+]?\\d+)?|inf(inity)?|nan)");
  private static final Pattern UNICODE =
      Pattern.compile(
          "\\\\u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})|\\\\u((?![dD][89a-fA-F])\\p{XDigit}{4})");
  private static final List<String> SYMBOL_NAMES =
      List.of("T_OBJ_BEGIN", "T_OBJ_END", "T_ARR_BEGIN", "T_ARR_END", "T_COLON", "T_COMMA");
  private static final Map<String, Object> WORDS =
      Map.of("true", true, "false", false, "null", JsonLibrary.Null.NULL);

  /** A token is named as in cjson's messages. Only a scalar has a value. */
  private record Token(String name, Object value, int position) {}

  private final String text;
  private final int mostDepth;
  private final Matcher number;
  private int at;

  JsonParser(String text, int mostDepth, boolean laxNumbers) {
    this.text = text;
    this.mostDepth = mostDepth;
    this.number = (laxNumbers ? LAX_NUMBER : STRICT_NUMBER).matcher(text);
  }

  Object parseAll() {
    if (text.length() >= 2 && (text.charAt(0) == 0 || text.charAt(1) == 0)) {
      throw new LuaError("JSON parser does not support UTF-16 or UTF-32");
    }
    Object value = value(next(), 0);
    expect(next(), "T_END", "the end");
    return value;
  }

  private Object value(Token token, int depth) {
    if (token.value() != NIL) {
      return token.value();
    }
    boolean array = token.name().equals("T_ARR_BEGIN");
    if (!array) {
      expect(token, "T_OBJ_BEGIN", "value");
    }
    if (depth >= mostDepth) {
      throw new LuaError(
          "Found too many nested data structures (" + (depth + 1) + ") at character " + at);
    }
    String closer = array ? "T_ARR_END" : "T_OBJ_END";
    LuaTable table = new LuaTable();
    Token next = next();
    if (next.name().equals(closer)) {
      return table;
    }
    for (int index = 1; ; index++) {
      if (array) {
        table.set(index, value(next, depth + 1));
      } else {
        expect(next, "T_STRING", "object key string");
        expect(next(), "T_COLON", "colon");
        table.set(next.value(), value(next(), depth + 1));
      }
      next = next();
      if (next.name().equals(closer)) {
        return table;
      }
      expect(next, "T_COMMA", array ? "comma or array end" : "comma or object end");
      next = next();
    }
  }

  private static void expect(Token token, String name, String description) {
    if (!token.name().equals(name)) {
      throw new LuaError(
          "Expected "
              + description
              + " but found "
              + token.name()
              + " at character "
              + (token.position() + 1));
    }
  }

  private Token next() {
    while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    int start = at;
    if (at == text.length() || text.charAt(at) == 0) {
      return new Token("T_END", NIL, start);
    }
    int symbol = "{}[]:,".indexOf(text.charAt(at));
    if (symbol >= 0) {
      return new Token(SYMBOL_NAMES.get(symbol), NIL, at++);
    }
    if (text.charAt(at) == '"') {
      return string();
    }
    for (Map.Entry<String, Object> word : WORDS.entrySet()) {
      if (text.startsWith(word.getKey(), at)) {
        at += word.getKey().length();
        return new Token(
            word.getValue() instanceof Boolean ? "T_BOOLEAN" : "T_NULL", word.getValue(), start);
      }
    }
    if (!number.region(at, text.length()).lookingAt()) {
      return new Token(
          "-0123456789".indexOf(text.charAt(at)) >= 0 ? "invalid number" : "invalid token",
          NIL,
          start);
    }
    at = number.end();
    return new Token("T_NUMBER", requireNonNull(Values.toNumber(number.group())), start);
  }

  private Token string() {
    int start = at++;
    StringBuilder value = new StringBuilder();
    while (at < text.length() && text.charAt(at) != 0) {
      char c = text.charAt(at);
      if (c == '"') {
        at++;
        return new Token("T_STRING", value.toString(), start);
      }
      if (c != '\\') {
        value.append(text.charAt(at++));
      } else if (text.startsWith("\\u", at)) {
        Matcher escape = UNICODE.matcher(text).region(at, text.length());
        if (!escape.lookingAt()) {
          return new Token("invalid unicode escape code", NIL, at);
        }
        String units =
            escape.group(3) != null
                ? unit(escape.group(3))
                : unit(escape.group(1)) + unit(escape.group(2));
        value.append(new String(units.getBytes(UTF_8), ISO_8859_1));
        at = escape.end();
      } else {
        int known = at + 1 < text.length() ? ESCAPES.indexOf(text.charAt(at + 1)) : -1;
        if (known < 0) {
          return new Token("invalid escape code", NIL, at);
        }
        value.append(ESCAPED.charAt(known));
        at += 2;
      }
    }
    return new Token("unexpected end of string", NIL, at);
  }

  private static String unit(String hex) {
    return String.valueOf((char) Integer.parseInt(hex, 16));
  }
}
