package dev.redisrecipes.search;

import com.google.common.base.CharMatcher;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.Transliterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;

/** Removes the differences between ways to write the same text. */
final class Folding {
  private static final CharMatcher SPACE =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  /** Loaded at the first Han character, since its rules take a while. */
  private static final class Han {
    static final Transliterator RULES = Transliterator.getInstance("Traditional-Simplified");
    static final Map<Integer, String> SIMPLIFIED = new ConcurrentHashMap<>();

    /** One character at a time, so that a query and a document agree whatever surrounds it. */
    static String simplify(int character) {
      return SIMPLIFIED.computeIfAbsent(
          character, c -> RULES.transliterate(RULES.transliterate(Character.toString(c))));
    }
  }

  private Folding() {}

  /** Folds case, accents, width, and traditional Chinese to simplified. */
  static String fold(String text) {
    String folded = ICUFoldingFilter.NORMALIZER.normalize(text);
    if (CharMatcher.ascii().matchesAllOf(folded)) {
      return folded;
    }
    StringBuilder simplified = new StringBuilder();
    folded
        .codePoints()
        .forEach(
            c ->
                simplified.append(
                    Character.isIdeographic(c) ? Han.simplify(c) : Character.toString(c)));
    return simplified.toString();
  }

  /** Folds case and width alone. */
  static String foldCase(String text) {
    return Normalizer2.getNFKCCasefoldInstance().normalize(text);
  }

  /** Trims, and leaves one space for each run of spaces and control characters. */
  static String tidy(String text) {
    return SPACE.trimAndCollapseFrom(text, ' ');
  }

  static boolean isSpace(char c) {
    return SPACE.matches(c);
  }

  /** Whether this is Han or kana, which are written without spaces. */
  static boolean isUnspaced(int c) {
    return Character.isIdeographic(c) || (c >= 0x3041 && c <= 0x30FA);
  }

  static boolean isWordPart(int c) {
    return Character.isLetterOrDigit(c)
        || Character.getType(c) == Character.NON_SPACING_MARK
        || Character.getType(c) == Character.COMBINING_SPACING_MARK;
  }
}
