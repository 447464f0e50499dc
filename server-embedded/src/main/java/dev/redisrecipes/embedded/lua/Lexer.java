package dev.redisrecipes.embedded.lua;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits source text into tokens, and reports syntax errors at the current one. */
final class Lexer {
  static final String NAME = "<name>";
  static final String NUMBER = "<number>";
  static final String STRING = "<string>";
  static final String END = "<eof>";

  private static final Set<String> KEYWORDS =
      Set.of(
          "and",
          "break",
          "do",
          "else",
          "elseif",
          "end",
          "false",
          "for",
          "function",
          "if",
          "in",
          "local",
          "nil",
          "not",
          "or",
          "repeat",
          "return",
          "then",
          "true",
          "until",
          "while");
  private static final List<String> LONG_SYMBOLS = List.of("...", "..", "==", "~=", "<=", ">=");

  /** A token. Its kind is one of the constants above, or the keyword or symbol itself. */
  record Token(String kind, Object value, String text, int line) {}

  private final String source;
  private final String chunk;
  private int at;
  private int line = 1;
  private int previousLine = 1;
  private Token current;
  private @Nullable Token following;

  Lexer(String source, String chunk) {
    this.source = source;
    this.chunk = chunk;
    this.current = scan();
  }

  String kind() {
    return current.kind();
  }

  boolean is(String kind) {
    return kind().equals(kind);
  }

  int line() {
    return current.line();
  }

  int previousLine() {
    return previousLine;
  }

  boolean nextIs(String kind) {
    if (following == null) {
      following = scan();
    }
    return following.kind().equals(kind);
  }

  Token take() {
    Token taken = current;
    previousLine = taken.line();
    current = following == null ? scan() : following;
    following = null;
    return taken;
  }

  boolean accept(String kind) {
    boolean found = is(kind);
    if (found) {
      take();
    }
    return found;
  }

  Token expect(String kind) {
    if (!is(kind)) {
      throw error("'" + kind + "' expected");
    }
    return take();
  }

  void expectClosing(String kind, String opener, int openedAt) {
    if (!is(kind) && openedAt != line()) {
      throw error("'" + kind + "' expected (to close '" + opener + "' at line " + openedAt + ")");
    }
    expect(kind);
  }

  String name() {
    return expect(NAME).text();
  }

  LuaError error(String message) {
    return error(message, current.text());
  }

  private LuaError error(String message, String near) {
    return LuaError.of(chunk + ":" + line + ": " + message + " near '" + near + "'");
  }

  private Token scan() {
    skipBlanks();
    int start = at;
    if (at >= source.length()) {
      return new Token(END, END, END, line);
    }
    char first = peek(0);
    if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
      return number();
    }
    if (isWordPart(first)) {
      skipWord();
      String word = source.substring(start, at);
      return token(KEYWORDS.contains(word) ? word : NAME, word, start);
    }
    if (first == '"' || first == '\'') {
      return token(STRING, quoted(), start);
    }
    if (bracketLevel() >= 0) {
      return token(STRING, bracketed("string"), start);
    }
    String symbol =
        LONG_SYMBOLS.stream()
            .filter(s -> source.startsWith(s, start))
            .findFirst()
            .orElse(String.valueOf(first));
    at += symbol.length();
    return token(symbol, symbol, start);
  }

  private Token token(String kind, Object value, int start) {
    return new Token(kind, value, source.substring(start, at), line);
  }

  private void skipBlanks() {
    while (at < source.length()) {
      if (isLineEnd()) {
        skipLineEnd();
      } else if (" \t\f\013".indexOf(peek(0)) >= 0) {
        at++;
      } else if (source.startsWith("--", at)) {
        at += 2;
        skipComment();
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    if (bracketLevel() >= 0) {
      bracketed("comment");
      return;
    }
    while (at < source.length() && !isLineEnd()) {
      at++;
    }
  }

  private Token number() {
    int start = at;
    while (isDigit(peek(0)) || peek(0) == '.') {
      at++;
    }
    if (peek(0) == 'e' || peek(0) == 'E') {
      at += peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    }
    skipWord();
    String text = source.substring(start, at);
    Double value = Values.toNumber(text);
    if (value == null) {
      throw error("malformed number", text);
    }
    return token(NUMBER, value, start);
  }

  private String quoted() {
    char quote = source.charAt(at++);
    StringBuilder text = new StringBuilder();
    while (peek(0) != quote) {
      if (at >= source.length() || isLineEnd()) {
        throw error("unfinished string", at >= source.length() ? END : quote + text.toString());
      }
      char next = source.charAt(at++);
      text.append(next == '\\' ? escaped(quote + "") : next);
    }
    at++;
    return text.toString();
  }

  private char escaped(String near) {
    if (isLineEnd()) {
      skipLineEnd();
      return '\n';
    }
    if (!isDigit(peek(0))) {
      char letter = peek(0);
      at++;
      int known = "abfnrtv".indexOf(letter);
      return known < 0 ? letter : "\007\b\f\n\r\t\013".charAt(known);
    }
    int code = 0;
    for (int digits = 0; digits < 3 && isDigit(peek(0)); digits++) {
      code = code * 10 + source.charAt(at++) - '0';
    }
    if (code > 255) {
      throw error("escape sequence too large", near);
    }
    return (char) code;
  }

  /** The count of equals signs if a long bracket opens here, or else -1. */
  private int bracketLevel() {
    if (peek(0) != '[') {
      return -1;
    }
    int level = 0;
    while (peek(level + 1) == '=') {
      level++;
    }
    return peek(level + 1) == '[' ? level : -1;
  }

  private String bracketed(String what) {
    String closer = "]" + "=".repeat(bracketLevel()) + "]";
    at += closer.length();
    if (isLineEnd()) {
      skipLineEnd();
    }
    StringBuilder text = new StringBuilder();
    while (!source.startsWith(closer, at)) {
      if (at >= source.length()) {
        throw error("unfinished long " + what, END);
      }
      if (isLineEnd()) {
        skipLineEnd();
        text.append('\n');
      } else {
        text.append(source.charAt(at++));
      }
    }
    at += closer.length();
    return text.toString();
  }

  private boolean isLineEnd() {
    return peek(0) == '\n' || peek(0) == '\r';
  }

  private void skipLineEnd() {
    char first = source.charAt(at++);
    if (isLineEnd() && peek(0) != first) {
      at++;
    }
    line++;
  }

  private void skipWord() {
    while (isWordPart(peek(0))) {
      at++;
    }
  }

  private char peek(int ahead) {
    return at + ahead < source.length() ? source.charAt(at + ahead) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }
}
