package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.data.SortedSetValue.Item;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;

/** Ranges of a sorted set. Every kind of range is first turned into a span of ranks. */
final class SortedSetRangeCommands {
  private enum By {
    RANK,
    SCORE,
    LEX
  }

  private record Selection(List<Item> items, boolean withScores) {
    Object reply() {
      return withScores ? SortedSetCommands.withScores(items) : SortedSetCommands.members(items);
    }
  }

  private SortedSetRangeCommands() {}

  static void addTo(CommandTable table) {
    table.read("zrange", -4, Keys.ONE, r -> select(r, By.RANK, false, true).reply());
    table.read("zrevrange", -4, Keys.ONE, r -> select(r, By.RANK, true, false).reply());
    for (By by : By.values()) {
      String suffix = "rangeby" + by.name().toLowerCase(Locale.ROOT);
      table.write("zrem" + suffix, 4, Keys.ONE, r -> remove(r, by));
      if (by != By.RANK) {
        table.read("z" + suffix, -4, Keys.ONE, r -> select(r, by, false, false).reply());
        table.read("zrev" + suffix, -4, Keys.ONE, r -> select(r, by, true, false).reply());
        table.read(by == By.LEX ? "zlexcount" : "zcount", 4, Keys.ONE, r -> count(r, by));
      }
    }
    table.write("zrangestore", -5, Keys.TWO, SortedSetRangeCommands::store);
  }

  private static Object count(Request request, By by) {
    String key = request.next();
    return range(by, request.next(), request.next()).apply(request.db().sortedSet(key)).length();
  }

  private static Object remove(Request request, By by) {
    String key = request.next();
    Function<SortedSetValue, Span> range = range(by, request.next(), request.next());
    SortedSetValue set = request.db().sortedSet(key);
    Span span = range.apply(set);
    return SortedSetCommands.remove(
        request.db(),
        key,
        SortedSetCommands.members(set.range((int) span.from(), (int) span.to())),
        request.name());
  }

  private static Object store(Request request) {
    String target = request.next();
    Selection selection = select(request, By.RANK, false, true);

    SortedSetValue result = new SortedSetValue();
    selection.items().forEach(item -> result.put(item.member(), item.score()));
    request.db().replace(target, result, request.name());
    return result.size();
  }

  private static Selection select(
      Request request, By defaultBy, boolean defaultReversed, boolean choosable) {
    String key = request.next();
    String first = request.next();
    String second = request.next();
    By by = defaultBy;
    boolean reversed = defaultReversed;
    boolean withScores = false;
    long offset = 0;
    long count = -1;
    while (request.hasMore()) {
      String option = request.option();
      if (option.equals("WITHSCORES") && !request.name().equals("zrangestore")) {
        withScores = true;
      } else if (option.equals("LIMIT") && request.remaining() >= 2) {
        offset = request.nextLong();
        count = request.nextLong();
      } else if (choosable && !reversed && option.equals("REV")) {
        reversed = true;
      } else if (choosable
          && by == By.RANK
          && (option.equals("BYSCORE") || option.equals("BYLEX"))) {
        by = By.valueOf(option.substring(2));
      } else {
        throw CommandError.syntax();
      }
    }
    if (by == By.RANK && count != -1) {
      throw new CommandError(
          "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    }
    if (by == By.LEX && withScores) {
      throw new CommandError(
          "ERR syntax error, WITHSCORES not supported in combination with BYLEX");
    }
    boolean mirrored = reversed && by != By.RANK;
    Function<SortedSetValue, Span> range =
        mirrored ? range(by, second, first) : range(by, first, second);
    SortedSetValue set = request.db().sortedSet(key);
    // The span counts in the direction of travel until the items are fetched.
    Span span = mirrored ? mirror(range.apply(set), set) : range.apply(set);
    span = by == By.RANK ? span : limit(span, offset, count);
    span = reversed ? mirror(span, set) : span;
    List<Item> items = set.range((int) span.from(), (int) span.to());
    if (reversed) {
      Collections.reverse(items);
    }
    return new Selection(items, withScores);
  }

  private static Span mirror(Span span, SortedSetValue set) {
    return new Span(set.size() - span.to(), set.size() - span.from());
  }

  private static Span limit(Span span, long offset, long count) {
    long from = offset < 0 ? span.to() : span.from() + Math.min(offset, span.length());
    return new Span(from, count < 0 ? span.to() : from + Math.min(count, span.to() - from));
  }

  /** Bounds are read before the key is looked at, since Redis reports their errors first. */
  private static Function<SortedSetValue, Span> range(By by, String min, String max) {
    if (by == By.RANK) {
      long start = Numbers.parseLong(min);
      long stop = Numbers.parseLong(max);
      return set -> Span.of(start, stop, set.size());
    }
    Predicate<Item> before = below(by, min, min.startsWith("("));
    Predicate<Item> notAfter = below(by, max, !max.startsWith("("));
    return set ->
        new Span(
            set.countLeading(before),
            Math.max(set.countLeading(before), set.countLeading(notAfter)));
  }

  private static Predicate<Item> below(By by, String bound, boolean orEqual) {
    if (by == By.SCORE) {
      String number = bound.substring(bound.startsWith("(") ? 1 : 0);
      double score =
          number.isEmpty()
              ? 0
              : Numbers.parseDouble(number.stripLeading(), "ERR min or max is not a float");
      return item -> orEqual ? item.score() <= score : item.score() < score;
    }
    if (bound.equals("+") || bound.equals("-")) {
      return item -> bound.equals("+");
    }
    if (!bound.startsWith("(") && !bound.startsWith("[")) {
      throw new CommandError("ERR min or max not valid string range item");
    }
    String member = bound.substring(1);
    return item -> item.member().compareTo(member) < (orEqual ? 1 : 0);
  }
}
