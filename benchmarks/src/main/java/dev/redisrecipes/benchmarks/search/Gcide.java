package dev.redisrecipes.benchmarks.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/** The entries of Debian's dict-gcide, read where it is installed, and queries drawn from them. */
final class Gcide {
  private static final Pattern WORD = Pattern.compile("[a-z0-9]+");
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final Set<String> STOP_WORDS =
      Set.copyOf(
          Splitter.on(' ')
              .splitToList(
                  "a an and are as at be but by for if in into is it no not of on or such that the"
                      + " their then there these they this to was will with"));

  /**
   * Each entry's words, in lower case with spaces between, so that all contenders break them alike.
   */
  final List<String> texts = new ArrayList<>();

  Gcide() throws IOException {
    String all;
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(Path.of("/usr/share/dictd/gcide.dict.dz")))) {
      all = new String(in.readAllBytes(), ISO_8859_1);
    }
    Set<Integer> seen = new HashSet<>();
    for (String line : Files.readAllLines(Path.of("/usr/share/dictd/gcide.index"), ISO_8859_1)) {
      List<String> columns = Splitter.on('\t').splitToList(line);
      int from = number(columns.get(1));
      if (seen.add(from)) {
        texts.add(
            WORD.matcher(
                    all.substring(from, from + number(columns.get(2))).toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining(" ")));
      }
    }
  }

  static List<String> distinctWords(String text) {
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToStream(text)
        .filter(word -> !STOP_WORDS.contains(word))
        .distinct()
        .toList();
  }

  /** Different queries, each of one to three words of a random entry. */
  List<List<String>> queries(int count) {
    Random random = new Random(1);
    Map<Set<String>, List<String>> queries = new LinkedHashMap<>();
    while (queries.size() < count) {
      List<String> words = new ArrayList<>(distinctWords(texts.get(random.nextInt(texts.size()))));
      for (int i = 0; i < 4 && !words.isEmpty(); i++) {
        Collections.shuffle(words, random);
        List<String> chosen =
            List.copyOf(words.subList(0, Math.min(words.size(), 1 + random.nextInt(3))));
        queries.putIfAbsent(Set.copyOf(chosen), chosen);
      }
    }
    List<List<String>> shuffled = new ArrayList<>(queries.values());
    Collections.shuffle(shuffled, random);
    return shuffled;
  }

  private static int number(String digits) {
    return digits.chars().reduce(0, (sum, digit) -> sum * 64 + BASE64.indexOf(digit));
  }
}
