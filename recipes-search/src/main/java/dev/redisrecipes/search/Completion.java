package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The byte forms in which an {@link Autocomplete} stores and finds its entries; see
 * completions.lua.
 */
final class Completion {
  static final byte IN_LIST = 0;
  static final byte ENTRY = 1;
  static final byte HIGHEST = (byte) 0xFF;

  private static final CharMatcher PARTING = CharMatcher.anyOf("-/,:_");
  private static final CharMatcher SILENT = CharMatcher.anyOf("'.\"()!?¿¡");

  private Completion() {}

  /** Texts that differ only in case, width and spacing are one entry. */
  static String identity(String text) {
    String identity = Folding.tidy(Folding.foldCase(Limits.name(text, "entry's text")));
    checkArgument(!identity.isEmpty(), "The entry's text is blank");
    return identity;
  }

  private static String folded(String text) {
    return Folding.tidy(Folding.fold(text));
  }

  private static String key(String text) {
    return Hangul.asKeys(folded(text));
  }

  /**
   * A key as it is written, and as people type it: "coca-cola" as "coca cola", "o'brien" as
   * "obrien".
   */
  private static Stream<String> spellings(String key) {
    return Stream.of(key, Folding.tidy(PARTING.replaceFrom(SILENT.removeFrom(key), ' ')))
        .filter(spelling -> !spelling.isEmpty() || key.isEmpty());
  }

  /** A prefix keeps a space at its end, so that "new " does not find Newark. */
  static byte[] prefix(String typed) {
    String key = key(typed);
    return (!key.isEmpty() && Folding.isSpace(typed.charAt(typed.length() - 1)) ? key + " " : key)
        .getBytes(UTF_8);
  }

  /**
   * The texts whose prefixes find an entry. Each ends in a space, so that "york " finds New York.
   */
  static Set<String> keys(Suggestion entry, boolean atEveryWord) {
    Set<String> keys = new LinkedHashSet<>();
    for (String spelling :
        Stream.concat(Stream.of(entry.text()), entry.aliases().stream())
            .map(Completion::key)
            .flatMap(Completion::spellings)
            .toList()) {
      String key = spelling + " ";
      keys.add(key);
      for (int at = key.offsetByCodePoints(0, 1);
          atEveryWord && at < key.length();
          at = key.offsetByCodePoints(at, 1)) {
        int c = key.codePointAt(at);
        int before = key.codePointBefore(at);
        if (Folding.isUnspaced(c)
            || (Folding.isWordPart(c)
                && (!Folding.isWordPart(before) || Folding.isUnspaced(before)))) {
          keys.add(key.substring(at));
        }
      }
    }
    return keys;
  }

  /** What orders an entry among those of its weight, and spells it. */
  static String label(String text) {
    return folded(text) + '\0' + text.strip().replace('\0', ' ') + '\0';
  }

  /** The text of a rank or a label, which begins at {@code from}. */
  static String textOf(byte[] bytes, int from) {
    int start = from;
    while (bytes[start] != 0) {
      start++;
    }
    return new String(bytes, start + 1, bytes.length - start - 2, UTF_8);
  }

  static byte[] details(Suggestion entry) {
    Out out = new Out();
    out.number(entry.aliases().size());
    entry.aliases().forEach(out::text);
    entry.payload().ifPresent(out::text);
    return out.toBytes();
  }

  /** Reads a record as records.lua returns it. */
  static Suggestion entry(Reply record) {
    In details = new In(record.get(2).asBytes());
    String[] aliases = new String[details.count()];
    Arrays.setAll(aliases, i -> details.text());
    return new Suggestion(
        textOf(record.get(1).asBytes(), 0),
        new In(record.get(0).asBytes()).real(),
        details.hasMore() ? Optional.of(details.text()) : Optional.empty(),
        List.of(aliases));
  }
}
