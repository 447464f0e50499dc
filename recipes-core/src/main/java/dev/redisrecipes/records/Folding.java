package dev.redisrecipes.records;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reduces text to what a reader takes for the same. */
final class Folding {
  /** Format characters, and the joiners, fillers and variation selectors that show nothing. */
  private static final Pattern INVISIBLE =
      Pattern.compile(
          "[\\p{Cf}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}\\x{17B5}\\x{180B}-\\x{180F}"
              + "\\x{FE00}-\\x{FE0F}\\x{E0100}-\\x{E01EF}]");

  /** A blank Braille cell is one too. */
  private static final Pattern SPACES = Pattern.compile("(?U)[\\s\\x{2800}]+");

  private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}");

  private Folding() {}

  /** Drops letter case, Unicode form, invisible characters and stray spaces. Indexes store this. */
  static String identity(String text) {
    String visible =
        INVISIBLE.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    // Down, up and down again joins the letters that have several forms in one case, such as ẞ, ß
    // and ss.
    String caseless =
        visible
            .toLowerCase(Locale.ROOT)
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT)
            .replace('ς', 'σ')
            .replace("i\u0307", "i");
    return SPACES
        .matcher(Normalizer.normalize(caseless, Normalizer.Form.NFKC))
        .replaceAll(" ")
        .strip();
  }

  /** Drops accents as well, and splits syllables so that half of one is a prefix of it. */
  static String forPrefix(String text) {
    return ACCENTS
        .matcher(Normalizer.normalize(identity(text), Normalizer.Form.NFD))
        .replaceAll("")
        // Unicode does not take a stroke apart from its letter.
        .replace('ł', 'l')
        .replace('ø', 'o')
        .replace('đ', 'd')
        .replace('ħ', 'h');
  }
}
