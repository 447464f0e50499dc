package dev.redisrecipes.search;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;

/**
 * Words with punctuation inside, such as Wi-Fi, O'Brien and U.S.A., which people also type without.
 */
final class Compounds {
  private static final CharMatcher JOINER = CharMatcher.anyOf("-‐‑'’.&");

  private Compounds() {}

  /** Each compound of a text, without its punctuation. */
  static List<String> in(String text) {
    List<String> compounds = new ArrayList<>();
    for (int at = JOINER.indexIn(text); at >= 0; at = JOINER.indexIn(text, at + 1)) {
      if (joins(text, at)) {
        int from = at;
        while (isLetter(text, from - 1)) {
          from--;
        }
        while (isLetter(text, at + 1) || joins(text, at + 1)) {
          at++;
        }
        compounds.add(JOINER.removeFrom(text.substring(from, at + 1)));
      }
    }
    return compounds;
  }

  /** The text with each of its compounds closed up. */
  static String closeUp(String text) {
    StringBuilder closed = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      if (!joins(text, at)) {
        closed.append(text.charAt(at));
      }
    }
    return closed.toString();
  }

  private static boolean joins(String text, int at) {
    return isLetter(text, at - 1)
        && isLetter(text, at + 1)
        && JOINER.matches(text.charAt(at))
        && !isPossessive(text, at);
  }

  private static boolean isPossessive(String text, int at) {
    return "'’".indexOf(text.charAt(at)) >= 0
        && Character.toLowerCase(text.charAt(at + 1)) == 's'
        && !isLetter(text, at + 2);
  }

  private static boolean isLetter(String text, int at) {
    return at >= 0
        && at < text.length()
        && Folding.isWordPart(text.charAt(at))
        && !Character.isDigit(text.charAt(at))
        && !Folding.isUnspaced(text.charAt(at));
  }
}
