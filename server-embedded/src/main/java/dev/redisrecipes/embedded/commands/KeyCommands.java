package dev.redisrecipes.embedded.commands;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.data.Value;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Commands for keys of any type. */
final class KeyCommands {
  private KeyCommands() {}

  static void addTo(CommandTable table) {
    table.write("del", -2, Keys.ALL, KeyCommands::delete);
    table.write("unlink", -2, Keys.ALL, KeyCommands::delete);
    table.read("exists", -2, Keys.ALL, KeyCommands::exists);
    table.read(
        "touch",
        -2,
        Keys.ALL,
        r -> r.rest().stream().filter(key -> r.db().find(key, Value.class) != null).count());
    table.read(
        "type", 2, Keys.ONE, r -> new Reply.Status(value(r).map(Value::type).orElse("none")));
    table.read(
        "object|encoding",
        3,
        Keys.range(2, 2),
        r -> Reply.orNil(value(r).map(Value::encoding).orElse(null)));
    table.read("object|refcount", 3, Keys.range(2, 2), r -> value(r).isPresent() ? 1 : Reply.NIL);
    table.read(
        "object|idletime",
        3,
        Keys.range(2, 2),
        r ->
            r.db().contains(r.peek())
                ? (r.nowMillis() - r.db().values().usedAt(r.next())) / 1000
                : Reply.NIL);
    table.read(
        "memory|usage",
        -3,
        Keys.range(2, 2),
        r ->
            r.db().contains(r.peek())
                ? 48 + r.peek().length() + value(r).orElseThrow().estimatedBytes()
                : Reply.NIL);
    table.write("copy", -3, Keys.TWO, KeyCommands::copy);
    table.write("move", 3, Keys.ONE, KeyCommands::move);
    table.read("keys", 2, Keys.NONE, KeyCommands::keys);
    table.read("randomkey", 1, Keys.NONE, r -> Samples.one(r.db().values()));
    table.write("rename", 3, Keys.TWO, r -> rename(r, true));
    table.write("renamenx", 3, Keys.TWO, r -> rename(r, false));
    table.write("expire", -3, Keys.ONE, r -> expire(r, ExpiryUnit.EX));
    table.write("pexpire", -3, Keys.ONE, r -> expire(r, ExpiryUnit.PX));
    table.write("expireat", -3, Keys.ONE, r -> expire(r, ExpiryUnit.EXAT));
    table.write("pexpireat", -3, Keys.ONE, r -> expire(r, ExpiryUnit.PXAT));
    table.read("ttl", 2, Keys.ONE, r -> expiry(r, ExpiryUnit.EX));
    table.read("pttl", 2, Keys.ONE, r -> expiry(r, ExpiryUnit.PX));
    table.read("expiretime", 2, Keys.ONE, r -> expiry(r, ExpiryUnit.EXAT));
    table.read("pexpiretime", 2, Keys.ONE, r -> expiry(r, ExpiryUnit.PXAT));
    table.write("persist", 2, Keys.ONE, r -> r.db().persist(r.next()));
  }

  private static Optional<Value> value(Request request) {
    return Optional.ofNullable(request.db().values().get(request.next()));
  }

  private static Object delete(Request request) {
    return request.rest().stream().filter(request.db()::delete).count();
  }

  private static Object exists(Request request) {
    return request.rest().stream().filter(request.db()::contains).count();
  }

  private static Object keys(Request request) {
    String pattern = request.next();
    return request.db().values().keys().stream().filter(key -> Glob.matches(pattern, key)).toList();
  }

  private static Object rename(Request request, boolean overwrite) {
    Database db = request.db();
    String from = request.next();
    String to = request.next();
    Value value = db.values().get(from);
    if (value == null) {
      throw new CommandError("ERR no such key");
    }
    if (!overwrite && db.contains(to)) {
      return false;
    }
    if (!from.equals(to)) {
      transfer(db, from, db, to, "rename");
    }
    return overwrite ? Reply.OK : true;
  }

  private static void transfer(
      Database source, String from, Database target, String to, String event) {
    target.adopt(to, requireNonNull(source.values().get(from)), source.expiry(from));
    source.remove(from);
    source.announce(from, event + "_from");
    target.announce(to, event + "_to");
  }

  private static Object move(Request request) {
    ClusterCommands.refuseInCluster(request, "MOVE");
    String key = request.next();
    Database target = otherDatabase(request);
    requireDistinct(!target.equals(request.db()));
    boolean moves = request.db().contains(key) && !target.contains(key);
    if (moves) {
      transfer(request.db(), key, target, key, "move");
    }
    return moves;
  }

  private static Object copy(Request request) {
    String from = request.next();
    String to = request.next();
    Database target = request.db();
    boolean replaces = false;
    while (request.hasMore()) {
      if (request.either("REPLACE", "DB")) {
        replaces = true;
      } else {
        target = otherDatabase(request);
      }
    }
    if (!target.equals(request.db())) {
      ClusterCommands.refuseInCluster(request, "Copying to another database");
    }
    requireDistinct(!target.equals(request.db()) || !from.equals(to));
    Value value = request.db().values().get(from);
    if (value == null || (!replaces && target.contains(to))) {
      return false;
    }
    target.adopt(to, value.copy(), request.db().expiry(from));
    target.announce(to, "copy_to");
    return true;
  }

  private static Database otherDatabase(Request request) {
    return request
        .engine()
        .database(
            ConnectionCommands.existing(
                ConnectionCommands.database(request, Numbers.NOT_AN_INTEGER)));
  }

  private static void requireDistinct(boolean distinct) {
    if (!distinct) {
      throw new CommandError("ERR source and destination objects are the same");
    }
  }

  private static Object expire(Request request, ExpiryUnit unit) {
    String key = request.next();
    String amount = request.next();
    Set<String> options = expiryOptions(request);
    long at = unit.toEpochMillis(Numbers.parseLong(amount), request);
    long old = request.db().expiry(key);
    boolean had = old != Database.NEVER;
    if (!request.db().contains(key)
        || options.contains(had ? "NX" : "XX")
        || (options.contains("GT") && (!had || at <= old))
        || (options.contains("LT") && had && at >= old)) {
      return false;
    }
    request.db().expireAt(key, at);
    return true;
  }

  private static Set<String> expiryOptions(Request request) {
    Set<String> options = new HashSet<>();
    for (String word : request.rest()) {
      if (!word.matches("(?i)NX|XX|GT|LT")) {
        throw new CommandError("ERR Unsupported option " + word);
      }
      options.add(word.toUpperCase(Locale.ROOT));
    }
    if (options.contains("NX") && options.size() > 1) {
      throw new CommandError("ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (options.contains("GT") && options.contains("LT")) {
      throw new CommandError("ERR GT and LT options at the same time are not compatible");
    }
    return options;
  }

  private static Object expiry(Request request, ExpiryUnit unit) {
    String key = request.next();
    if (!request.db().contains(key)) {
      return -2;
    }
    long at = request.db().expiry(key);
    return at == Database.NEVER ? -1 : unit.fromEpochMillis(at, request);
  }
}
