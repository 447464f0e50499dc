package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.ListValue;
import dev.redisrecipes.embedded.engine.Blocking;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lists, and their blocking pops. */
final class ListCommands {
  private ListCommands() {}

  static void addTo(CommandTable table) {
    for (boolean left : new boolean[] {true, false}) {
      String side = left ? "l" : "r";
      table.write(side + "push", -3, Keys.ONE, r -> push(r, left, true));
      table.write(side + "pushx", -3, Keys.ONE, r -> push(r, left, false));
      table.write(side + "pop", -2, Keys.ONE, r -> pop(r, left));
      table.blocking(
          "b" + side + "pop",
          -3,
          Keys.range(1, -2),
          r -> Pops.blocking(r, left, keyed(r, items -> items.get(0))));
    }
    table.write(
        "lmpop",
        -4,
        Keys.countedAt(1),
        r -> Pops.multiple(r, false, "LEFT", "RIGHT", keyed(r, items -> items)));
    table.blocking(
        "blmpop",
        -5,
        Keys.countedAt(2),
        r -> Pops.multiple(r, true, "LEFT", "RIGHT", keyed(r, items -> items)));
    table.write("lmove", 5, Keys.TWO, r -> move(r, true));
    table.blocking("blmove", 6, Keys.TWO, r -> move(r, true));
    table.write("rpoplpush", 3, Keys.TWO, r -> move(r, false));
    table.blocking("brpoplpush", 4, Keys.TWO, r -> move(r, false));
    table.read("llen", 2, Keys.ONE, r -> r.db().list(r.next()).size());
    table.read("lrange", 4, Keys.ONE, ListCommands::range);
    table.read("lindex", 3, Keys.ONE, ListCommands::get);
    table.read("lpos", -3, Keys.ONE, ListCommands::positions);
    table.write("lset", 4, Keys.ONE, ListCommands::set);
    table.write("linsert", 5, Keys.ONE, ListCommands::insert);
    table.write("lrem", 4, Keys.ONE, ListCommands::remove);
    table.write("ltrim", 4, Keys.ONE, ListCommands::trim);
  }

  private static Object push(Request request, boolean left, boolean creates) {
    String key = request.next();
    ListValue list = request.db().list(key);
    if (creates || !list.isEmpty()) {
      request.rest().forEach(item -> list.push(left, item));
      request.db().save(key, list, left ? "lpush" : "rpush");
    }
    return list.size();
  }

  private static List<String> popMany(Database db, String key, boolean left, long count) {
    ListValue list = db.list(key);
    List<String> items = new ArrayList<>();
    while (items.size() < count && !list.isEmpty()) {
      items.add(list.pop(left));
    }
    if (!items.isEmpty()) {
      db.save(key, list, left ? "lpop" : "rpop");
    }
    return items;
  }

  private static Object pop(Request request, boolean left) {
    String key = request.next();
    request.expectAtMost(1);
    boolean counted = request.hasMore();
    long count = counted ? request.nextCount() : 1;
    if (!request.db().contains(key)) {
      return counted ? Reply.NIL_ARRAY : Reply.NIL;
    }
    List<String> items = popMany(request.db(), key, left, count);
    return counted ? items : items.get(0);
  }

  private static Pops.Pop keyed(Request request, Function<List<String>, Object> shape) {
    return (key, left, count) -> {
      List<String> items = popMany(request.db(), key, left, count);
      return items.isEmpty() ? null : List.of(key, shape.apply(items));
    };
  }

  private static Object move(Request request, boolean takesSides) {
    String from = request.next();
    String to = request.next();
    boolean fromLeft = takesSides && request.either("LEFT", "RIGHT");
    boolean toLeft = !takesSides || request.either("LEFT", "RIGHT");
    Object ifEmpty =
        request.hasMore()
            ? new Blocking.Wait(
                List.of(from), Pops.timeout(request, request.next()), Reply.NIL_ARRAY, Reply.NIL)
            : Reply.NIL;
    ListValue source = request.db().list(from);
    if (source.isEmpty()) {
      return ifEmpty;
    }
    ListValue target = request.db().list(to);
    String item = source.pop(fromLeft);
    target.push(toLeft, item);
    request.db().save(to, target, toLeft ? "lpush" : "rpush");
    request.db().save(from, source, fromLeft ? "lpop" : "rpop");
    return item;
  }

  private static Object range(Request request) {
    String key = request.next();
    Span span = Span.of(request.nextLong(), request.nextLong(), request.db().list(key).size());
    ListValue list = request.db().list(key);
    return List.copyOf(list.subList((int) span.from(), (int) span.to()));
  }

  /** Takes an index, and returns -1 if it lies outside the list. */
  private static int index(Request request, ListValue list) {
    long index = request.nextLong();
    return index < -list.size() || index >= list.size() ? -1 : Math.floorMod(index, list.size());
  }

  private static Object get(Request request) {
    ListValue list = request.db().list(request.next());
    int index = list.isEmpty() ? -1 : index(request, list);
    return index < 0 ? Reply.NIL : list.get(index);
  }

  private static Object set(Request request) {
    String key = request.next();
    ListValue list = request.db().list(key);
    if (list.isEmpty()) {
      throw new CommandError("ERR no such key");
    }
    int index = index(request, list);
    if (index < 0) {
      throw new CommandError("ERR index out of range");
    }
    list.set(index, request.next());
    request.db().save(key, list, request.name());
    return Reply.OK;
  }

  private static Object insert(Request request) {
    String key = request.next();
    boolean before = request.either("BEFORE", "AFTER");
    ListValue list = request.db().list(key);
    int pivot = list.indexOf(request.next());
    if (pivot < 0) {
      return list.isEmpty() ? 0 : -1;
    }
    list.add(before ? pivot : pivot + 1, request.next());
    request.db().save(key, list, request.name());
    return list.size();
  }

  private static Object remove(Request request) {
    String key = request.next();
    long count = request.nextNegatable();
    String unwanted = request.next();
    ListValue list = request.db().list(key);
    boolean left = count >= 0;
    Deque<String> kept = new ArrayDeque<>();
    long removed = 0;
    while (!list.isEmpty() && (count == 0 || removed < Math.abs(count))) {
      String item = list.pop(left);
      if (item.equals(unwanted)) {
        removed++;
      } else {
        kept.push(item);
      }
    }
    kept.forEach(item -> list.push(left, item));
    if (removed > 0) {
      request.db().save(key, list, request.name());
    }
    return removed;
  }

  private static Object trim(Request request) {
    String key = request.next();
    Span span = Span.of(request.nextLong(), request.nextLong(), request.db().list(key).size());
    ListValue list = request.db().list(key);
    while (list.size() > span.to()) {
      list.pop(false);
    }
    while (list.size() > span.length()) {
      list.pop(true);
    }
    request.db().save(key, list, request.name());
    return Reply.OK;
  }

  private static long rank(Request request) {
    long rank = request.nextNegatable();
    if (rank == 0) {
      throw new CommandError(
          "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... or"
              + " use negative to start from the end of the list");
    }
    return rank;
  }

  private static Object positions(Request request) {
    String key = request.next();
    String wanted = request.next();
    long rank = 1;
    long count = -1;
    long maxLength = 0;
    while (request.hasMore()) {
      switch (request.option()) {
        case "RANK" -> rank = rank(request);
        case "COUNT" -> count = request.nextAtLeast(0, "ERR COUNT can't be negative");
        case "MAXLEN" -> maxLength = request.nextAtLeast(0, "ERR MAXLEN can't be negative");
        default -> throw CommandError.syntax();
      }
    }
    ListValue list = request.db().list(key);
    boolean backwards = rank < 0;
    List<Integer> found =
        IntStream.range(0, (int) (maxLength == 0 ? list.size() : Math.min(maxLength, list.size())))
            .map(i -> backwards ? list.size() - 1 - i : i)
            .filter(i -> list.get(i).equals(wanted))
            .skip(Math.abs(rank) - 1)
            .limit(count == 0 ? Long.MAX_VALUE : Math.abs(count))
            .boxed()
            .toList();
    if (count >= 0) {
      return found;
    }
    return found.isEmpty() ? Reply.NIL : found.get(0);
  }
}
