package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * A row of the command table.
 *
 * @param name in lower case; {@code parent|child} for a subcommand
 * @param arity the count of words, the name included; negative for "at least"
 * @param handler returns a reply, or a {@link Blocking.Wait}
 */
public record Command(
    String name, int arity, Set<Flag> flags, Keys keys, Function<Request, Object> handler) {
  /** What the dispatcher needs to know of a command. */
  public enum Flag {
    READONLY,
    WRITE,
    BLOCKING,
    NOSCRIPT,
    NO_AUTH,
    ALLOW_BUSY,
    /** Held back by a pause of writes, though it need not write. */
    MAY_WRITE,
    /** Always answers that the feature is missing. */
    REFUSED,
    /** Allowed on a RESP2 connection that has subscribed. */
    WHILE_SUBSCRIBED,
    /** Runs at once inside {@code MULTI}. */
    NOT_QUEUED
  }

  /**
   * Where the keys stand: from {@code first} to {@code last} (negative from the end) by {@code
   * step}, and, if {@code countAt} is not 0, as many as the word there says, right after it.
   */
  public record Keys(int first, int last, int step, int countAt, List<String> keywords) {
    public static final Keys NONE = new Keys(0, 0, 0, 0);
    public static final Keys ONE = range(1, 1);
    public static final Keys TWO = range(1, 2);
    public static final Keys ALL = range(1, -1);

    public Keys(int first, int last, int step, int countAt) {
      this(first, last, step, countAt, List.of());
    }

    public static Keys range(int first, int last) {
      return new Keys(first, last, 1, 0);
    }

    public static Keys countedAt(int index) {
      return new Keys(0, 0, 0, index);
    }

    /** Also the word after each of these options; after {@code STREAMS}, half of the rest. */
    public Keys andAfter(String... options) {
      return new Keys(first, last, step, countAt, List.of(options));
    }

    public boolean areMovable() {
      return countAt != 0 || !keywords.isEmpty();
    }

    public List<String> in(List<String> words) {
      List<String> keys = new ArrayList<>();
      for (int i = first; first > 0 && i <= (last < 0 ? words.size() + last : last); i += step) {
        keys.add(words.get(i));
      }
      Long count = countAt == 0 ? null : Numbers.toLong(words.get(countAt));
      if (count != null && count > 0 && count < words.size() - countAt) {
        keys.addAll(words.subList(countAt + 1, countAt + 1 + count.intValue()));
      }
      for (int i = first + 2; !keywords.isEmpty() && i < words.size(); i++) {
        String option = words.get(i - 1).toUpperCase(Locale.ROOT);
        if (keywords.contains(option)) {
          keys.addAll(
              words.subList(i, i + (option.equals("STREAMS") ? (words.size() - i) / 2 : 1)));
        }
      }
      return keys;
    }
  }

  public boolean isSubcommand() {
    return name.indexOf('|') >= 0;
  }

  public boolean is(Flag flag) {
    return flags.contains(flag);
  }

  public boolean accepts(int words) {
    return arity < 0 ? words >= -arity : words == arity;
  }
}
