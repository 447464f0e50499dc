package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.StringValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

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
    table.write("getex", -2, Keys.ONE, r -> getThen(r, key -> changeExpiry(r, key)));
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
    long expiry = keepsExpiry ? db.expiry(key) : Database.NEVER;
    if (!keepsExpiry && !lifetime.isEmpty()) {
      expiry = ExpiryUnit.valueOf(lifetime).positiveToEpochMillis(amount, request);
    }
    Object old = returnsOld ? get(db, key) : Reply.NIL;
    if (!condition.isEmpty() && condition.equals(db.contains(key) ? "NX" : "XX")) {
      return old;
    }
    store(db, key, text, expiry);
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
      db.expireAt(key, expiry);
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
    Map<String, String> texts = new LinkedHashMap<>();
    while (request.hasMore()) {
      texts.put(request.next(), request.next());
    }
    if (onlyIfAllAbsent && texts.keySet().stream().anyMatch(request.db()::contains)) {
      return false;
    }
    texts.forEach((key, text) -> store(request.db(), key, text, Database.NEVER));
    return onlyIfAllAbsent ? true : Reply.OK;
  }

  private static void changeExpiry(Request request, String key) {
    if (!request.hasMore()) {
      return;
    }
    String option = request.option();
    if (option.equals("PERSIST") && !request.hasMore()) {
      request.db().persist(key);
    } else if (!ExpiryUnit.isOption(option) || request.remaining() != 1) {
      throw CommandError.syntax();
    } else if (request.db().contains(key)) {
      request
          .db()
          .expireAt(key, ExpiryUnit.valueOf(option).positiveToEpochMillis(request.next(), request));
    }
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
