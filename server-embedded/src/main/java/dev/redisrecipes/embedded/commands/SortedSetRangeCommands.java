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
        table.read(
            by == By.LEX ? "zlexcount" : "zcount",
            4,
            Keys.ONE,
            r -> span(r.db().sortedSet(r.next()), by, r.next(), r.next()).length());
      }
    }
    table.write("zrangestore", -5, Keys.TWO, SortedSetRangeCommands::store);
  }

  private static Object remove(Request request, By by) {
    String key = request.next();
    SortedSetValue set = request.db().sortedSet(key);
    Span span = span(set, by, request.next(), request.next());
    return SortedSetCommands.remove(
        request.db(),
        key,
        SortedSetCommands.members(set.range((int) span.from(), (int) span.to())),
        request.name());
  }

  private static Object store(Request request) {
    String target = request.next();
    Selection selection = select(request, By.RANK, false, true);
    if (selection.withScores()) {
      throw CommandError.syntax();
    }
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
      if (option.equals("WITHSCORES")) {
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
    SortedSetValue set = request.db().sortedSet(key);
    // The span counts in the direction of travel until the items are fetched.
    Span span =
        reversed && by != By.RANK
            ? mirror(span(set, by, second, first), set)
            : span(set, by, first, second);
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

  private static Span span(SortedSetValue set, By by, String min, String max) {
    if (by == By.RANK) {
      return Span.of(Numbers.parseLong(min), Numbers.parseLong(max), set.size());
    }
    int from = set.countLeading(below(by, min, min.startsWith("(")));
    return new Span(from, Math.max(from, set.countLeading(below(by, max, !max.startsWith("(")))));
  }

  private static Predicate<Item> below(By by, String bound, boolean orEqual) {
    if (by == By.SCORE) {
      double score =
          Numbers.parseDouble(
              bound.substring(bound.startsWith("(") ? 1 : 0), "ERR min or max is not a float");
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
