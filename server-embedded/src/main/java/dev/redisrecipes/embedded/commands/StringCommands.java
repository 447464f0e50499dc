package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.StringValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Strings and counters. */
final class StringCommands {
  private static final Keys EVERY_OTHER = new Keys(1, -1, 2, 0);

  private StringCommands() {}

  static void addTo(CommandTable table) {
    table.read("get", 2, Keys.ONE, r -> get(r.db(), r.next()));
    table.read(
        "mget",
        -2,
        Keys.ALL,
        r ->
            r.rest().stream()
                .map(
                    key ->
                        r.db().values().get(key) instanceof StringValue value
                            ? value.text()
                            : Reply.NIL)
                .toList());
    table.write("set", -3, Keys.ONE, StringCommands::set);
    table.write("setnx", 3, Keys.ONE, r -> setAll(r, true));
    table.write("mset", -3, EVERY_OTHER, r -> setAll(r, false));
    table.write("msetnx", -3, EVERY_OTHER, r -> setAll(r, true));
    table.write("setex", 4, Keys.ONE, r -> setExpiring(r, ExpiryUnit.EX));
    table.write("psetex", 4, Keys.ONE, r -> setExpiring(r, ExpiryUnit.PX));
    table.write(
        "getset",
        3,
        Keys.ONE,
        r -> getThen(r, key -> r.db().replace(key, new StringValue(r.next()), "set")));
    table.write("getdel", 2, Keys.ONE, r -> getThen(r, r.db()::delete));
    table.write("getex", -2, Keys.ONE, StringCommands::getAndChangeExpiry);
    table.read("strlen", 2, Keys.ONE, r -> r.db().string(r.next()).length());
    table.read("getrange", 4, Keys.ONE, StringCommands::getRange);
    table.read("substr", 4, Keys.ONE, StringCommands::getRange);
    table.write("setrange", 4, Keys.ONE, StringCommands::setRange);
    table.write("append", 3, Keys.ONE, StringCommands::append);
    table.write("incr", 2, Keys.ONE, r -> add(r.db(), r.next(), 1));
    table.write("decr", 2, Keys.ONE, r -> add(r.db(), r.next(), -1));
    table.write("incrby", 3, Keys.ONE, r -> add(r.db(), r.next(), r.nextLong()));
    table.write("decrby", 3, Keys.ONE, r -> add(r.db(), r.next(), negate(r.nextLong())));
    table.write("incrbyfloat", 3, Keys.ONE, StringCommands::addDecimal);
  }

  private static Object get(Database db, String key) {
    StringValue value = db.find(key, StringValue.class);
    return value == null ? Reply.NIL : value.text();
  }

  private static Object getThen(Request request, Consumer<String> change) {
    String key = request.next();
    Object old = get(request.db(), key);
    change.accept(key);
    return old;
  }

  private static Object set(Request request) {
    String key = request.next();
    String text = request.next();
    String condition = "";
    String lifetime = "";
    String amount = "";
    boolean returnsOld = false;
    while (request.hasMore()) {
      String option = request.option();
      if (option.equals("GET")) {
        returnsOld = true;
      } else if (option.equals("NX") || option.equals("XX")) {
        condition = onlyChoice(condition, option);
      } else if (option.equals("KEEPTTL") || ExpiryUnit.isOption(option)) {
        lifetime = onlyChoice(lifetime, option);
        amount = option.equals("KEEPTTL") ? "" : request.next();
      } else {
        throw CommandError.syntax();
      }
    }
    Database db = request.db();
    boolean keepsExpiry = lifetime.equals("KEEPTTL");
    long expiry = Database.NEVER;
    if (!keepsExpiry && !lifetime.isEmpty()) {
      expiry = ExpiryUnit.valueOf(lifetime).positiveToEpochMillis(amount, request);
    }
    Object old = returnsOld ? get(db, key) : Reply.NIL;
    if (!condition.isEmpty() && condition.equals(db.contains(key) ? "NX" : "XX")) {
      return old;
    }
    if (keepsExpiry) {
      db.save(key, new StringValue(text), "set");
    } else {
      store(db, key, text, expiry);
    }
    return returnsOld ? old : Reply.OK;
  }

  private static String onlyChoice(String earlier, String option) {
    if (!earlier.isEmpty() && !earlier.equals(option)) {
      throw CommandError.syntax();
    }
    return option;
  }

  private static void store(Database db, String key, String text, long expiry) {
    db.replace(key, new StringValue(text), "set");
    if (expiry != Database.NEVER) {
      db.startLifetime(key, expiry);
    }
  }

  private static Object setExpiring(Request request, ExpiryUnit unit) {
    String key = request.next();
    long expiry = unit.positiveToEpochMillis(request.next(), request);
    store(request.db(), key, request.next(), expiry);
    return Reply.OK;
  }

  private static Object setAll(Request request, boolean onlyIfAllAbsent) {
    request.expectPairs();
    List<String> pairs = request.rest();
    if (onlyIfAllAbsent
        && IntStream.range(0, pairs.size() / 2)
            .anyMatch(i -> request.db().contains(pairs.get(2 * i)))) {
      return false;
    }
    for (int i = 0; i < pairs.size(); i += 2) {
      store(request.db(), pairs.get(i), pairs.get(i + 1), Database.NEVER);
    }
    return onlyIfAllAbsent ? true : Reply.OK;
  }

  private static Object getAndChangeExpiry(Request request) {
    String key = request.next();
    String option = request.hasMore() ? request.option() : "";
    boolean expires = ExpiryUnit.isOption(option);
    if (request.remaining() != (expires ? 1 : 0)
        || (!expires && request.words().size() > 2 && !option.equals("PERSIST"))) {
      throw CommandError.syntax();
    }
    Object text = get(request.db(), key);
    if (expires && text != Reply.NIL) {
      request
          .db()
          .expireAt(key, ExpiryUnit.valueOf(option).positiveToEpochMillis(request.next(), request));
    } else if (option.equals("PERSIST")) {
      request.db().persist(key);
    }
    return text;
  }

  private static Object getRange(Request request) {
    String key = request.next();
    long start = request.nextLong();
    long stop = request.nextLong();
    StringValue value = request.db().string(key);
    Span span = Span.inString(start, stop, value.length());
    return value.slice((int) span.from(), (int) span.to());
  }

  private static Object setRange(Request request) {
    String key = request.next();
    long offset = request.nextLong();
    if (offset < 0) {
      throw new CommandError("ERR offset is out of range");
    }
    String text = request.next();
    return text.isEmpty() ? request.db().string(key).length() : write(request, key, offset, text);
  }

  private static Object append(Request request) {
    String key = request.next();
    if (request.db().contains(key)) {
      return write(request, key, request.db().string(key).length(), request.next());
    }
    request.db().save(key, new StringValue(request.peek()), "append");
    return request.next().length();
  }

  private static int write(Request request, String key, long offset, String text) {
    StringValue value = request.db().string(key);
    value.write(offset, text);
    request.db().save(key, value, request.name());
    return value.length();
  }

  private static long negate(long amount) {
    if (amount == Long.MIN_VALUE) {
      throw new CommandError("ERR decrement would overflow");
    }
    return -amount;
  }

  private static Object add(Database db, String key, long amount) {
    long sum =
        Numbers.add(get(db, key) instanceof String text ? Numbers.parseLong(text) : 0, amount);
    db.save(key, new StringValue(Long.toString(sum)), "incrby");
    return sum;
  }

  private static Object addDecimal(Request request) {
    String key = request.next();
    String sum =
        Numbers.addDecimals(
            get(request.db(), key) instanceof String text ? text : "0", request.next());
    request.db().save(key, new StringValue(sum), "incrbyfloat");
    return sum;
  }
}
