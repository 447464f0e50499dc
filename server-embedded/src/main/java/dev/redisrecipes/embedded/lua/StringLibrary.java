package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

/** The {@code string} library. */
final class StringLibrary {
  private static final int MAX_LENGTH = 512 << 20;

  private StringLibrary() {}

  static LuaTable create(Lua lua) {
    LuaTable library = new LuaTable();
    library.define("len", args -> (double) args.text(1).length());
    library.define("sub", args -> slice(args.text(1), args.integer(2), args.integer(3, -1)));
    library.define("upper", args -> shiftLetters(args.text(1), 'a', 'A'));
    library.define("lower", args -> shiftLetters(args.text(1), 'A', 'a'));
    library.define("reverse", args -> new StringBuilder(args.text(1)).reverse().toString());
    library.define("rep", args -> repeat(args.text(1), Math.max(0, args.integer(2))));
    library.defineMany(
        "byte",
        args ->
            slice(args.text(1), args.integer(2, 1), args.integer(3, args.integer(2, 1)))
                .chars()
                .mapToObj(c -> (double) c)
                .toArray());
    library.define("char", StringLibrary::fromCodes);
    library.define("format", StringFormat::format);
    library.defineMany("find", args -> search(lua, args, true));
    library.defineMany("match", args -> search(lua, args, false));
    library
        .define("gmatch", args -> matches(lua, args.text(1), args.text(2)))
        .set("gfind", library.get("gmatch"));
    library.defineMany("gsub", args -> substitute(lua, args));
    return library;
  }

  static void checkLength(long length) {
    if (length > MAX_LENGTH) {
      throw LuaError.of("not enough memory");
    }
  }

  private static int absolute(int position, String text) {
    return position < 0 ? text.length() + position + 1 : position;
  }

  private static String slice(String text, int from, int to) {
    int first = Math.max(1, absolute(from, text));
    int last = Math.min(text.length(), absolute(to, text));
    return first > last ? "" : text.substring(first - 1, last);
  }

  private static String shiftLetters(String text, char from, char to) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (chars[i] >= from && chars[i] < from + 26) {
        chars[i] = (char) (chars[i] - from + to);
      }
    }
    return new String(chars);
  }

  private static String repeat(String text, int times) {
    checkLength((long) text.length() * times);
    return text.repeat(times);
  }

  private static String fromCodes(Arguments args) {
    StringBuilder text = new StringBuilder();
    for (int i = 1; i <= args.count(); i++) {
      int code = args.integer(i);
      if (code < 0 || code > 255) {
        throw args.bad(i, "invalid value");
      }
      text.append((char) code);
    }
    return text.toString();
  }

  private static Object[] search(Lua lua, Arguments args, boolean wantsPositions) {
    String text = args.text(1);
    String pattern = args.text(2);
    int from = Math.min(text.length(), Math.max(0, absolute(args.integer(3, 1), text) - 1));
    if (wantsPositions && (Values.isTrue(args.get(4)) || PatternMatcher.isLiteral(pattern))) {
      int found = text.indexOf(pattern, from);
      return found < 0 ? Values.of(NIL) : Values.of(found + 1.0, (double) found + pattern.length());
    }
    PatternMatcher matcher = new PatternMatcher(lua, text, pattern, true);
    if (!matcher.find(from)) {
      return Values.of(NIL);
    }
    return wantsPositions
        ? Lua.prepend(
            matcher.start() + 1.0, Lua.prepend((double) matcher.end(), matcher.captures()))
        : matcher.capturesOrWhole();
  }

  private static LuaFunction matches(Lua lua, String text, String pattern) {
    PatternMatcher matcher = new PatternMatcher(lua, text, pattern, false);
    return ignored -> matcher.findNext() ? matcher.capturesOrWhole() : Values.of();
  }

  private static Object[] substitute(Lua lua, Arguments args) {
    String text = args.text(1);
    Object replacement = args.get(3);
    if (Values.toText(replacement) == null
        && !(replacement instanceof LuaTable)
        && !(replacement instanceof LuaFunction)) {
      throw args.bad(3, "string/function/table expected");
    }
    PatternMatcher matcher = new PatternMatcher(lua, text, args.text(2), true);
    int most =
        Math.min(args.integer(4, Integer.MAX_VALUE), matcher.anchored() ? 1 : Integer.MAX_VALUE);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int count = 0;
    for (; count < most && matcher.findNext(); count++) {
      result
          .append(text, copied, matcher.start())
          .append(replacementFor(lua, matcher, replacement));
      checkLength(result.length());
      copied = matcher.end();
    }
    return Values.of(result.append(text, copied, text.length()).toString(), (double) count);
  }

  private static String replacementFor(Lua lua, PatternMatcher match, Object replacement) {
    String template = Values.toText(replacement);
    if (template != null) {
      return expand(template, match);
    }
    Object[] captures = match.capturesOrWhole();
    Object value =
        replacement instanceof LuaFunction function
            ? Values.first(function.call(captures))
            : Operators.index(lua, replacement, captures[0], Operators.UNNAMED);
    String text = Values.isTrue(value) ? Values.toText(value) : match.whole();
    if (text == null) {
      throw new LuaError("invalid replacement value (a " + Values.typeName(value) + ")");
    }
    return text;
  }

  private static String expand(String template, PatternMatcher match) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < template.length(); i++) {
      boolean escaped = template.charAt(i) == '%';
      if (escaped) {
        i++;
      }
      char c = i < template.length() ? template.charAt(i) : '\0';
      if (!escaped || c < '0' || c > '9') {
        text.append(c);
      } else if (c == '0') {
        text.append(match.whole());
      } else {
        Object[] captures = match.capturesOrWhole();
        if (c - '1' >= captures.length) {
          throw new LuaError("invalid capture index");
        }
        text.append(Values.display(captures[c - '1']));
      }
    }
    return text.toString();
  }
}
