package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.data.SortedSetValue.Item;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Adding, removing and looking up the members of a sorted set. */
final class SortedSetCommands {
  private static final List<String> ADD_OPTIONS = List.of("NX", "XX", "GT", "LT", "CH", "INCR");

  private SortedSetCommands() {}

  static void addTo(CommandTable table) {
    table.write("zadd", -4, Keys.ONE, r -> add(r, r.next(), addOptions(r, false)));
    table.write("zincrby", 4, Keys.ONE, r -> add(r, r.next(), addOptions(r, true)));
    table.write("zrem", -3, Keys.ONE, r -> remove(r.db(), r.next(), r.rest(), "zrem"));
    table.read("zcard", 2, Keys.ONE, r -> scores(r).size());
    table.read("zscore", 3, Keys.ONE, r -> Reply.orNil(scores(r).get(r.next())));
    table.read(
        "zmscore",
        -3,
        Keys.ONE,
        r -> {
          Dict<Double> scores = scores(r);
          return r.rest().stream().map(member -> Reply.orNil(scores.get(member))).toList();
        });
    table.read("zrank", -3, Keys.ONE, r -> rank(r, false));
    table.read("zrevrank", -3, Keys.ONE, r -> rank(r, true));
    table.read(
        "zrandmember",
        -2,
        Keys.ONE,
        r -> Samples.of(r, key -> r.db().sortedSet(key).scores(), "WITHSCORES"));
    for (boolean lowest : new boolean[] {true, false}) {
      String name = lowest ? "zpopmin" : "zpopmax";
      table.write(name, -2, Keys.ONE, r -> pop(r, lowest));
      table.blocking(
          "b" + name, -3, Keys.range(1, -2), r -> Pops.blocking(r, lowest, keyed(r, false)));
    }
    table.write(
        "zmpop", -4, Keys.countedAt(1), r -> Pops.multiple(r, false, "MIN", "MAX", keyed(r, true)));
    table.blocking(
        "bzmpop", -5, Keys.countedAt(2), r -> Pops.multiple(r, true, "MIN", "MAX", keyed(r, true)));
  }

  static Reply.Pairs withScores(List<Item> items) {
    return new Reply.Pairs(
        items.stream().flatMap(item -> Stream.of(item.member(), item.score())).toList());
  }

  static List<String> members(List<Item> items) {
    return items.stream().map(Item::member).toList();
  }

  static long remove(Database db, String key, List<String> members, String event) {
    SortedSetValue set = db.sortedSet(key);
    long removed = members.stream().filter(set::remove).count();
    if (removed > 0) {
      db.save(key, set, event);
    }
    return removed;
  }

  private static Dict<Double> scores(Request request) {
    return request.db().sortedSet(request.next()).scores();
  }

  private static Set<String> addOptions(Request request, boolean increments) {
    Set<String> options = request.acceptAny(ADD_OPTIONS);
    if (increments) {
      options.add("INCR");
    }
    if (!request.hasMore() || request.remaining() % 2 != 0) {
      throw CommandError.syntax();
    }
    if (options.contains("NX") && options.contains("XX")) {
      throw new CommandError("ERR XX and NX options at the same time are not compatible");
    }
    if (Stream.of("NX", "GT", "LT").filter(options::contains).count() > 1) {
      throw new CommandError("ERR GT, LT, and/or NX options at the same time are not compatible");
    }
    if (options.contains("INCR") && request.remaining() > 2) {
      throw new CommandError("ERR INCR option supports a single increment-element pair");
    }
    return options;
  }

  private static Object add(Request request, String key, Set<String> options) {
    List<Item> items = new ArrayList<>();
    while (request.hasMore()) {
      double score = Numbers.parseDouble(request.next());
      items.add(new Item(request.next(), score));
    }
    return add(request.db(), key, options, items);
  }

  static Object add(Database db, String key, Set<String> options, List<Item> items) {
    SortedSetValue set = db.sortedSet(key);
    int sizeBefore = set.size();
    int changed = 0;
    Object lastScore = Reply.NIL;
    for (Item item : items) {
      Double old = set.scores().get(item.member());
      if (options.contains(old == null ? "XX" : "NX")) {
        continue;
      }
      double score = old != null && options.contains("INCR") ? old + item.score() : item.score();
      if (Double.isNaN(score)) {
        throw new CommandError("ERR resulting score is not a number (NaN)");
      }
      if (old != null
          && ((options.contains("GT") && score <= old)
              || (options.contains("LT") && score >= old))) {
        continue;
      }
      lastScore = score;
      if (old == null || old != score) {
        set.put(item.member(), score);
        changed++;
      }
    }
    if (changed > 0) {
      db.save(key, set, options.contains("INCR") ? "zincr" : "zadd");
    }
    if (options.contains("INCR")) {
      return lastScore;
    }
    return options.contains("CH") ? changed : set.size() - sizeBefore;
  }

  private static Object rank(Request request, boolean reversed) {
    request.expectAtMost(3);
    String key = request.next();
    String member = request.next();
    boolean withScore = request.accept("WITHSCORE");
    request.end();
    SortedSetValue set = request.db().sortedSet(key);
    Double score = set.scores().get(member);
    if (score == null) {
      return withScore ? Reply.NIL_ARRAY : Reply.NIL;
    }
    int ascending = set.rank(new Item(member, score));
    int rank = reversed ? set.size() - 1 - ascending : ascending;
    return withScore ? List.of(rank, score) : rank;
  }

  private static Reply.Pairs popMany(Database db, String key, boolean lowest, long most) {
    SortedSetValue set = db.sortedSet(key);
    int count = (int) Math.min(most, set.size());
    List<Item> items = lowest ? set.range(0, count) : set.range(set.size() - count, set.size());
    if (!lowest) {
      Collections.reverse(items);
    }
    remove(db, key, members(items), lowest ? "zpopmin" : "zpopmax");
    return withScores(items);
  }

  private static Object pop(Request request, boolean lowest) {
    String key = request.next();
    if (!request.hasMore()) {
      return popMany(request.db(), key, lowest, 1).items();
    }
    return popMany(request.db(), key, lowest, request.lastCount());
  }

  private static Pops.Pop keyed(Request request, boolean nested) {
    return (key, lowest, count) -> {
      Reply.Pairs popped = popMany(request.db(), key, lowest, count);
      if (popped.items().isEmpty()) {
        return null;
      }
      return nested
          ? List.of(key, popped.nested())
          : List.of(key, popped.items().get(0), popped.items().get(1));
    };
  }
}
