package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.ibm.icu.text.BreakIterator;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Turns text into {@link Word}s, alike for documents and queries. */
final class Analysis {
  private static final int MOST_REMEMBERED = 1 << 16;
  private static final String STOP_MARK = "\1";
  private static final String UNSTEMMED_MARK = "\2";
  private static final Pattern SOUTHEAST_ASIAN =
      Pattern.compile("[\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}]");

  /**
   * Signs that the tokenizer takes for emoji, and skin tones. Neither tells one word from another.
   */
  private static final Pattern ORNAMENTS = Pattern.compile("[©®™\\x{1F3FB}-\\x{1F3FF}]");

  /** The tokenizer keeps these inside a token, but Chinese puts no space after them. */
  private static final Splitter AT_WIDE_PUNCTUATION =
      Splitter.on(CharMatcher.anyOf("，；：")).omitEmptyStrings();

  private static final Pattern THOUSANDS =
      Pattern.compile("(?<![\\d,.])\\d{1,3}(?:,\\d{3})+(?![\\d,])");
  private static final Map<Language, Analysis> BY_LANGUAGE = new ConcurrentHashMap<>();

  private final Language language;
  private final Set<String> stopWords;

  /** Folding and stemming cost ten times a look-up, and most tokens recur. */
  private final Map<String, Word[]> remembered = new ConcurrentHashMap<>();

  private final BlockingQueue<StandardTokenizer> idle = new ArrayBlockingQueue<>(16);

  private Analysis(Language language) {
    this.language = language;
    this.stopWords = language.foldedStopWords();
  }

  static Analysis of(Language language) {
    return BY_LANGUAGE.computeIfAbsent(language, Analysis::new);
  }

  List<Word> words(String text) {
    if (text.isEmpty()) {
      return List.of();
    }
    List<Word> words = new ArrayList<>();
    StandardTokenizer tokenizer =
        Objects.requireNonNullElseGet(idle.poll(), StandardTokenizer::new);
    CharTermAttribute token = tokenizer.addAttribute(CharTermAttribute.class);
    try (tokenizer) {
      tokenizer.setReader(new StringReader(text));
      tokenizer.reset();
      while (tokenizer.incrementToken()) {
        Collections.addAll(words, wordsOfToken(token.toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var unused = idle.offer(tokenizer);
    return words;
  }

  private Word[] wordsOfToken(String token) {
    Word[] words = remembered.get(token);
    if (words == null) {
      if (remembered.size() >= MOST_REMEMBERED) {
        remembered.clear();
      }
      List<Word> parts = new ArrayList<>();
      for (String clause : AT_WIDE_PUNCTUATION.split(plain(token))) {
        unspace(clause).forEach(piece -> split(Folding.fold(piece), parts));
      }
      words = parts.toArray(Word[]::new);
      remembered.put(token, words);
    }
    return words;
  }

  /** Drops ornaments and, in English, the commas of 5,000. */
  private String plain(String token) {
    if (CharMatcher.inRange('0', 'z').matchesAllOf(token)) {
      return token;
    }
    String bare = ORNAMENTS.matcher(token).replaceAll("");
    return language == Language.ENGLISH
        ? THOUSANDS.matcher(bare).replaceAll(number -> number.group().replace(",", ""))
        : bare;
  }

  /**
   * Thai and its neighbours come from the tokenizer as whole runs, which ICU's dictionaries break.
   */
  private static List<String> unspace(String token) {
    if (token.charAt(token.length() - 1) < 0xE00 || !SOUTHEAST_ASIAN.matcher(token).find()) {
      return List.of(token);
    }
    List<String> pieces = new ArrayList<>();
    BreakIterator breaks = BreakIterator.getWordInstance(Locale.ROOT);
    breaks.setText(token);
    int from = 0;
    for (int to = breaks.next(); to != BreakIterator.DONE; to = breaks.next()) {
      pieces.add(token.substring(from, to));
      from = to;
    }
    return pieces;
  }

  /**
   * Parts a token at punctuation, between letters and digits, and around each unspaced character.
   */
  private void split(String folded, List<Word> words) {
    String token =
        language == Language.ENGLISH && folded.endsWith("'s")
            ? folded.substring(0, folded.length() - 2)
            : folded;
    int before = words.size();
    int from = 0;
    while (from < token.length()) {
      int first = token.codePointAt(from);
      int to = from + Character.charCount(first);
      if (Folding.isUnspaced(first)) {
        words.add(word(token.substring(from, to), true, false));
      } else if (Folding.isWordPart(first)) {
        while (to < token.length() && continues(token, to, Character.isDigit(first))) {
          to = token.offsetByCodePoints(to, 1);
        }
        words.add(word(token.substring(from, to), false, words.size() > before));
      }
      from = to;
    }
    if (words.size() == before && !token.isEmpty()) {
      // An emoji.
      words.add(word(token, false, false));
    }
  }

  private static boolean continues(String token, int at, boolean inNumber) {
    int c = token.codePointAt(at);
    return inNumber
        ? Character.isDigit(c)
            || (c == '.' && at + 1 < token.length() && Character.isDigit(token.codePointAt(at + 1)))
        : Folding.isWordPart(c) && !Character.isDigit(c) && !Folding.isUnspaced(c);
  }

  private Word word(String folded, boolean unspaced, boolean joined) {
    String written = asTerm(folded);
    if (stopWords.contains(folded)) {
      return new Word(written + STOP_MARK, written, "", true, unspaced, joined);
    }
    String stem = unspaced ? folded : language.stem(folded);
    return stem.equals(folded) || stem.isEmpty()
        ? new Word(written, written, "", false, unspaced, joined)
        : new Word(asTerm(stem), written, written + UNSTEMMED_MARK, false, unspaced, joined);
  }

  private static String asTerm(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }
}
