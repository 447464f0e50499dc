package dev.redisrecipes.search;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/**
 * The syntax of a search box. Any text parses: what is not syntax is words, and the rest is passed
 * over.
 */
final class SearchBox {
  private static final String QUOTES = "\"“”„＂«»「」";
  private static final String INCHES = "\"”＂";
  private static final String PLUS = "+＋";
  private static final String MINUS = "-－−";
  private static final String STAR = "*＊";

  private SearchBox() {}

  static void parse(String typed, Clauses clauses) {
    String text = Folding.tidy(typed);
    List<List<Clauses.Run>> groups = new ArrayList<>();
    boolean excludes = false;
    int at = 0;
    while (at < text.length()) {
      boolean startsWord = at == 0 || text.charAt(at - 1) == ' ';
      boolean minus = startsWord && is(MINUS, text, at);
      boolean plus = startsWord && is(PLUS, text, at);
      int from = minus || plus ? at + 1 : at;
      boolean quoted = is(QUOTES, text, from);
      int to = quoted ? from + 1 : from;
      while (to < text.length() && !(quoted ? is(QUOTES, text, to) : endsWord(text, to))) {
        to++;
      }
      String words = text.substring(from, to);
      List<Clauses.Run> ways =
          quoted
              ? clauses.phrase(words)
              : is(STAR, text, to - 1) ? clauses.prefix(words) : clauses.words(words);
      at = quoted || is(" ", text, to) ? to + 1 : to;
      if (ways.isEmpty()) {
        continue;
      }
      if (minus) {
        clauses.exclude(ways);
        excludes = true;
      } else if (plus && !groups.isEmpty()) {
        groups.get(groups.size() - 1).addAll(ways);
      } else {
        groups.add(new ArrayList<>(ways));
      }
    }
    groups.forEach(clauses::require);
    if (groups.isEmpty() && !excludes && !text.isEmpty()) {
      clauses.require(List.of());
    }
  }

  /** Requires each word, with no syntax. */
  static void words(String words, Clauses clauses) {
    List<String> typed = Splitter.on(' ').omitEmptyStrings().splitToList(Folding.tidy(words));
    List<List<Clauses.Run>> each =
        typed.stream().map(clauses::words).filter(ways -> !ways.isEmpty()).toList();
    each.forEach(clauses::require);
    if (each.isEmpty() && !typed.isEmpty()) {
      clauses.require(List.of());
    }
  }

  /** The mark in {@code 27" monitor} opens no phrase. */
  private static boolean endsWord(String text, int at) {
    boolean inches = at > 0 && is(INCHES, text, at) && Character.isDigit(text.charAt(at - 1));
    return text.charAt(at) == ' ' || (is(QUOTES, text, at) && !inches);
  }

  private static boolean is(String characters, String text, int at) {
    return at >= 0 && at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
  }
}
