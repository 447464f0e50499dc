package dev.redisrecipes.embedded;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Draws commands from {@code grammar.txt}, and spoils some: a word is dropped, added or replaced.
 */
final class CommandGenerator {
  private static final Pattern TOKEN = Pattern.compile("[()\\[\\]{}|]|[^\\s()\\[\\]{}|]+");
  private static final List<String> MEMBERS =
      List.of("a", "b", "c", "d", "1", "2", "10", "-3", "", "\377\0");
  private static final List<String> EDGES =
      List.of(
          "0",
          "-1",
          "1",
          "3",
          "2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "9223372036854775808",
          "+1",
          " 1",
          "007",
          "1.5",
          "1e3",
          "inf",
          "-inf",
          "nan",
          "",
          "x",
          "COUNT",
          "NX");

  final List<String> templates = Differential.lines("grammar.txt");
  private final Random random;
  private long streamTime;

  CommandGenerator(long seed) {
    random = new Random(seed);
  }

  List<String> next() {
    List<String> words =
        expand(
            new ArrayDeque<>(
                TOKEN.matcher(pick(templates)).results().map(MatchResult::group).toList()));
    int fixed = words.get(0).matches("OBJECT|XGROUP|XINFO") ? 2 : 1;
    // The bytes of a HyperLogLog differ, and lexical ranges need equal scores, so these stay in
    // their own keys.
    boolean fragile =
        words.get(0).matches("PFADD|PFMERGE")
            || (words.get(0).equals("ZADD") && words.get(1).startsWith("a"));
    if (!fragile && random.nextInt(4) == 0 && words.size() > fixed) {
      int at = fixed + random.nextInt(words.size() - fixed);
      switch (random.nextInt(4)) {
        case 0 -> words.remove(at);
        case 1 -> words.add(at + 1, pick(EDGES));
        default -> words.set(at, pick(EDGES));
      }
    }
    return words;
  }

  /** Expands one of the alternatives up to the next closing bracket. */
  private List<String> expand(Deque<String> tokens) {
    List<List<String>> alternatives = new ArrayList<>();
    List<String> words = new ArrayList<>();
    for (String token = tokens.poll();
        token != null && !")]}".contains(token);
        token = tokens.poll()) {
      switch (token) {
        case "|" -> {
          alternatives.add(words);
          words = new ArrayList<>();
        }
        case "(" -> words.addAll(expand(tokens));
        case "[" -> {
          List<String> optional = expand(tokens);
          words.addAll(random.nextBoolean() ? optional : List.of());
        }
        case "{" -> {
          for (int extra = random.nextInt(3); extra > 0; extra--) {
            words.addAll(expand(new ArrayDeque<>(tokens)));
          }
          words.addAll(expand(tokens));
        }
        default ->
            words.add(token.startsWith("<") ? draw(token.substring(1, token.length() - 1)) : token);
      }
    }
    alternatives.add(words);
    return pick(alternatives);
  }

  private String draw(String kind) {
    return switch (kind) {
      case "k" -> key(pick(List.of("s", "l", "h", "t", "z", "x")));
      // These hold data that only their own commands keep meaningful.
      case "p", "a", "g" -> kind + (1 + random.nextInt(2));
      case "s", "l", "h", "t", "z", "x" -> random.nextInt(20) == 0 ? draw("k") : key(kind);
      case "m" -> pick(MEMBERS);
      case "v" ->
          random.nextInt(30) == 0
              ? "long".repeat(20)
              : pick(List.of("a", "hello", "yellow", "12", "-7", "1.5", "", "\377\0"));
      case "i" -> Integer.toString(random.nextInt(12) - 4);
      case "n" ->
          random.nextInt(4) == 0
              ? pick(EDGES)
              : pick(List.of("5", "-5", "300", "5000000", "99999999999", "99999999999999"));
      case "f" -> pick(List.of("0", "1", "2", "2.5", "-1", "0.1", "1e20", "1.5e-7", "inf", "-inf"));
      case "exact" -> pick(List.of("1", "-2", "0.5", "0.25", "1e2"));
      case "bound" -> (random.nextInt(3) == 0 ? "(" : "") + draw("f");
      case "lex" -> pick(List.of("-", "+", "[" + pick(MEMBERS), "(" + pick(MEMBERS)));
      case "bits" -> pick(List.of("u1", "u8", "i5", "i16", "u63", "i64"));
      case "lon" ->
          Double.toString(pick(List.of(13, 178, -180, -1)) + random.nextInt(2000) / 1000.0);
      case "lat" -> Double.toString(pick(List.of(0, 38, 83, -60)) + random.nextInt(2000) / 1000.0);
      case "far" -> pick(List.of("0", "50", "300", "2000", "30000"));
      case "unit" -> pick(List.of("m", "km", "KM", "mi", "ft"));
      case "new" ->
          random.nextBoolean() ? streamTime + "-*" : ++streamTime + "-" + random.nextInt(2);
      case "id" -> Math.max(0, streamTime - random.nextInt(12)) + pick(List.of("", "-0", "-1"));
      case "open" -> "(" + draw("id");
      case "group" -> pick(List.of("a", "b"));
      default -> throw new IllegalArgumentException(kind);
    };
  }

  private String key(String type) {
    return type + (1 + random.nextInt(2));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
