package dev.redisrecipes.embedded.lua;

/** Finds a Lua pattern in a text, by backtracking. */
final class PatternMatcher {
  private static final int MAX_CAPTURES = 32;
  private static final String NO_FRONTIER_SET = "missing '[' after '%f' in pattern";
  private static final int NO_MATCH = -1;
  private static final int OPEN = -1;
  private static final int POSITION = -2;

  private final Lua lua;
  private final String text;
  private final String pattern;
  private final boolean anchored;
  private final int[] captureStarts = new int[MAX_CAPTURES];
  private final int[] captureEnds = new int[MAX_CAPTURES];
  private int captureCount;
  private int start;
  private int end;
  private int resumeAt;

  PatternMatcher(Lua lua, String text, String pattern, boolean mayAnchor) {
    this.lua = lua;
    this.text = text;
    this.anchored = mayAnchor && pattern.startsWith("^");
    // Lua 5.1 reads a pattern as a C string.
    int zero = pattern.indexOf('\0');
    this.pattern = pattern.substring(anchored ? 1 : 0, zero < 0 ? pattern.length() : zero);
  }

  static boolean isLiteral(String pattern) {
    return pattern.chars().noneMatch(c -> "^$*+?.([%-".indexOf(c) >= 0);
  }

  boolean anchored() {
    return anchored;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  String whole() {
    return text.substring(start, end);
  }

  boolean findNext() {
    return find(resumeAt);
  }

  boolean find(int from) {
    for (start = from; start <= (anchored ? from : text.length()); start++) {
      captureCount = 0;
      end = match(start, 0);
      if (end != NO_MATCH) {
        resumeAt = Math.max(end, start + 1);
        return true;
      }
    }
    return false;
  }

  Object[] capturesOrWhole() {
    return captureCount == 0 ? Values.of(whole()) : captures();
  }

  Object[] captures() {
    Object[] values = new Object[captureCount];
    for (int i = 0; i < captureCount; i++) {
      if (captureEnds[i] == OPEN) {
        throw new LuaError("unfinished capture");
      }
      values[i] =
          captureEnds[i] == POSITION
              ? (Object) (captureStarts[i] + 1.0)
              : text.substring(captureStarts[i], captureEnds[i]);
    }
    return values;
  }

  /** Where a match of the pattern from {@code item} on ends, when it begins at {@code at}. */
  private int match(int at, int item) {
    lua.step();
    if (at == NO_MATCH || item == pattern.length()) {
      return at;
    }
    char first = pattern.charAt(item);
    char second = patternAt(item + 1);
    if (first == '(') {
      return second == ')' ? openCapture(at, item + 2, POSITION) : openCapture(at, item + 1, OPEN);
    }
    if (first == ')') {
      return closeCapture(at, item + 1);
    }
    if (first == '$' && item == pattern.length() - 1) {
      return at == text.length() ? at : NO_MATCH;
    }
    if (first == '%' && second == 'b') {
      return match(balanced(at, item + 2), item + 4);
    }
    if (first == '%' && second == 'f') {
      return frontier(at, item + 2);
    }
    if (first == '%' && second >= '0' && second <= '9') {
      return match(backReference(at, second - '1'), item + 2);
    }
    int next = endOfClass(item);
    return switch (patternAt(next)) {
      case '?' -> longest(at, item, next, 0, 1);
      case '*' -> longest(at, item, next, 0, Integer.MAX_VALUE);
      case '+' -> longest(at, item, next, 1, Integer.MAX_VALUE);
      case '-' -> shortest(at, item, next);
      default -> accepts(at, item, next) ? match(at + 1, next) : NO_MATCH;
    };
  }

  private int longest(int at, int item, int quantifier, int least, int most) {
    int count = 0;
    while (count < most && accepts(at + count, item, quantifier)) {
      count++;
    }
    int result = NO_MATCH;
    for (; count >= least && result == NO_MATCH; count--) {
      result = match(at + count, quantifier + 1);
    }
    return result;
  }

  private int shortest(int from, int item, int quantifier) {
    for (int at = from; ; at++) {
      int result = match(at, quantifier + 1);
      if (result != NO_MATCH || !accepts(at, item, quantifier)) {
        return result;
      }
    }
  }

  private int openCapture(int at, int rest, int kind) {
    if (captureCount == MAX_CAPTURES) {
      throw new LuaError("too many captures");
    }
    captureStarts[captureCount] = at;
    captureEnds[captureCount++] = kind;
    int result = match(at, rest);
    if (result == NO_MATCH) {
      captureCount--;
    }
    return result;
  }

  private int closeCapture(int at, int rest) {
    int capture = captureCount - 1;
    while (capture >= 0 && captureEnds[capture] != OPEN) {
      capture--;
    }
    if (capture < 0) {
      throw new LuaError("invalid pattern capture");
    }
    captureEnds[capture] = at;
    int result = match(at, rest);
    if (result == NO_MATCH) {
      captureEnds[capture] = OPEN;
    }
    return result;
  }

  private int backReference(int at, int capture) {
    if (capture < 0 || capture >= captureCount || captureEnds[capture] == OPEN) {
      throw new LuaError("invalid capture index");
    }
    int length = captureEnds[capture] - captureStarts[capture];
    return length >= 0 && text.regionMatches(at, text, captureStarts[capture], length)
        ? at + length
        : NO_MATCH;
  }

  private int balanced(int from, int pair) {
    if (pair + 1 >= pattern.length()) {
      throw new LuaError("unbalanced pattern");
    }
    if (textAt(from) != pattern.charAt(pair)) {
      return NO_MATCH;
    }
    int depth = 1;
    for (int at = from + 1; at < text.length(); at++) {
      if (text.charAt(at) == pattern.charAt(pair + 1)) {
        depth--;
      } else if (text.charAt(at) == pattern.charAt(pair)) {
        depth++;
      }
      if (depth == 0) {
        return at + 1;
      }
    }
    return NO_MATCH;
  }

  private int frontier(int at, int set) {
    if (patternAt(set) != '[') {
      throw new LuaError(NO_FRONTIER_SET);
    }
    int next = endOfClass(set);
    return !inSet(textAt(at - 1), set, next) && inSet(textAt(at), set, next)
        ? match(at, next)
        : NO_MATCH;
  }

  private int endOfClass(int item) {
    if (pattern.charAt(item) == '%') {
      if (item + 1 == pattern.length()) {
        throw new LuaError("malformed pattern (ends with '%')");
      }
      return item + 2;
    }
    if (pattern.charAt(item) != '[') {
      return item + 1;
    }
    int at = patternAt(item + 1) == '^' ? item + 2 : item + 1;
    do {
      if (at >= pattern.length()) {
        throw new LuaError("malformed pattern (missing ']')");
      }
      at += pattern.charAt(at) == '%' ? 2 : 1;
    } while (patternAt(at) != ']');
    return at + 1;
  }

  private boolean accepts(int at, int item, int next) {
    if (at >= text.length()) {
      return false;
    }
    char c = text.charAt(at);
    return switch (pattern.charAt(item)) {
      case '.' -> true;
      case '%' -> inClass(c, pattern.charAt(item + 1));
      case '[' -> inSet(c, item, next);
      default -> c == pattern.charAt(item);
    };
  }

  private boolean inSet(char c, int set, int next) {
    boolean negated = pattern.charAt(set + 1) == '^';
    boolean found = false;
    int at = negated ? set + 2 : set + 1;
    while (!found && at < next - 1) {
      char member = pattern.charAt(at);
      if (member == '%') {
        found = inClass(c, pattern.charAt(at + 1));
        at += 2;
      } else if (pattern.charAt(at + 1) == '-' && at + 2 < next - 1) {
        found = member <= c && c <= pattern.charAt(at + 2);
        at += 3;
      } else {
        found = member == c;
        at++;
      }
    }
    return found != negated;
  }

  private static boolean inClass(char c, char name) {
    char kind = Character.toLowerCase(name);
    if ("acdlpsuwxz".indexOf(kind) < 0) {
      return c == name;
    }
    boolean member =
        c < 128
            && switch (kind) {
              case 'a' -> Character.isLetter(c);
              case 'c' -> Character.isISOControl(c);
              case 'd' -> Character.isDigit(c);
              case 'l' -> Character.isLowerCase(c);
              case 'p' -> c > ' ' && c < 127 && !Character.isLetterOrDigit(c);
              case 's' -> c == ' ' || (c >= '\t' && c <= '\r');
              case 'u' -> Character.isUpperCase(c);
              case 'w' -> Character.isLetterOrDigit(c);
              case 'x' -> Character.digit(c, 16) >= 0;
              default -> c == 0;
            };
    return member == (kind == name);
  }

  private char patternAt(int index) {
    return index < pattern.length() ? pattern.charAt(index) : '\0';
  }

  private char textAt(int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : '\0';
  }
}
