package dev.redisrecipes.embedded.data;

/** The patterns of {@code KEYS}, {@code SCAN} and {@code PSUBSCRIBE}. */
public final class Glob {
  private Glob() {}

  public static boolean matches(String pattern, String text) {
    int at = 0;
    // Only the last star ever needs to take more, so there is no deep backtracking.
    int afterStar = -1;
    int starTook = 0;
    for (int read = 0; read < text.length(); ) {
      if (at < pattern.length() && pattern.charAt(at) == '*') {
        afterStar = ++at;
        starTook = read;
        continue;
      }
      at = at < pattern.length() ? matchOne(pattern, at, text.charAt(read++)) : -1;
      if (at < 0) {
        if (afterStar < 0) {
          return false;
        }
        at = afterStar;
        read = ++starTook;
      }
    }
    return pattern.substring(at).chars().allMatch(c -> c == '*');
  }

  /** The index after the item at {@code at} if it accepts the character, or else -1. */
  private static int matchOne(String pattern, int at, char c) {
    char item = pattern.charAt(at);
    if (item == '[') {
      return matchSet(pattern, at + 1, c);
    }
    if (item == '\\' && at + 1 < pattern.length()) {
      return pattern.charAt(at + 1) == c ? at + 2 : -1;
    }
    return item == '?' || item == c ? at + 1 : -1;
  }

  private static int matchSet(String pattern, int from, char c) {
    boolean negated = pattern.startsWith("^", from);
    boolean found = false;
    int at = negated ? from + 1 : from;
    for (; at < pattern.length() && pattern.charAt(at) != ']'; at++) {
      char first = pattern.charAt(at);
      if (first == '\\' && at + 1 < pattern.length()) {
        found |= pattern.charAt(++at) == c;
      } else if (at + 2 < pattern.length() && pattern.charAt(at + 1) == '-') {
        at += 2;
        found |=
            c >= Math.min(first, pattern.charAt(at)) && c <= Math.max(first, pattern.charAt(at));
      } else {
        found |= first == c;
      }
    }
    return found == negated ? -1 : Math.min(at + 1, pattern.length());
  }
}
