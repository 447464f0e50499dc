package dev.redisrecipes.embedded.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request as a person types it into telnet: words, with quotes where they hold spaces. */
final class InlineRequest {
  private static final Pattern WORD =
      Pattern.compile(
          "\\G\\s*([^\\s\"']*+)(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'((?:\\\\'|[^'])*+)')?(?:\\s++|$)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|(.))");

  private InlineRequest() {}

  static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    Matcher word = WORD.matcher(line);
    do {
      if (!word.find()) {
        throw RequestReader.malformed("unbalanced quotes in request");
      }
      String doubleQuoted =
          word.group(2) == null
              ? ""
              : ESCAPE.matcher(word.group(2)).replaceAll(InlineRequest::unescape);
      words.add(
          word.group(1)
              + doubleQuoted
              + (word.group(3) == null ? "" : word.group(3).replace("\\'", "'")));
    } while (word.end() < line.length());
    return words;
  }

  private static String unescape(MatchResult escape) {
    if (escape.group(1) != null) {
      return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
    }
    int known = "nrtba".indexOf(escape.group(2));
    return Matcher.quoteReplacement(
        known < 0 ? escape.group(2) : "\n\r\t\b\007".substring(known, known + 1));
  }
}
