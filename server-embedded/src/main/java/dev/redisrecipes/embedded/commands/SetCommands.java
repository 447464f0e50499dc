package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.SetValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.Locale;

/** Sets. */
final class SetCommands {
  private SetCommands() {}

  static void addTo(CommandTable table) {
    table.write("sadd", -3, Keys.ONE, r -> change(r.db(), r.next(), r.rest(), "sadd"));
    table.write("srem", -3, Keys.ONE, r -> change(r.db(), r.next(), r.rest(), "srem"));
    table.write("spop", -2, Keys.ONE, SetCommands::pop);
    table.write("smove", 4, Keys.TWO, SetCommands::move);
    table.read("scard", 2, Keys.ONE, r -> set(r).members().size());
    table.read("sismember", 3, Keys.ONE, r -> set(r).contains(r.next()));
    table.read(
        "smismember",
        -3,
        Keys.ONE,
        r -> {
          SetValue set = set(r);
          return r.rest().stream().map(set::contains).toList();
        });
    table.read("smembers", 2, Keys.ONE, r -> new Reply.Members(set(r).list()));
    table.read(
        "srandmember", -2, Keys.ONE, r -> Samples.of(r, key -> r.db().set(key).members(), null));
    table.read("sintercard", -3, Keys.countedAt(1), SetCommands::countCommon);
    for (SetOperation operation : SetOperation.values()) {
      String name = "s" + operation.name().toLowerCase(Locale.ROOT);
      table.read(
          name, -2, Keys.ALL, r -> new Reply.Members(combine(r.db(), r.rest(), operation).list()));
      table.write(
          name + "store",
          -3,
          Keys.ALL,
          r -> {
            String target = r.next();
            SetValue result = combine(r.db(), r.rest(), operation);
            r.db().replace(target, result, r.name());
            return result.members().size();
          });
    }
  }

  private static SetValue set(Request request) {
    return request.db().set(request.next());
  }

  private static long change(Database db, String key, List<String> members, String event) {
    boolean adds = event.equals("sadd");
    SetValue set = db.set(key);
    long changed =
        members.stream()
            .filter(member -> adds ? set.add(member) : set.members().remove(member) != null)
            .count();
    if (changed > 0) {
      db.save(key, set, event);
    }
    return changed;
  }

  private static Object pop(Request request) {
    String key = request.next();
    boolean counted = request.hasMore();
    long count = counted ? request.lastCount() : 1;
    List<String> members = request.db().set(key).members().sample(count);
    change(request.db(), key, members, "spop");
    if (counted) {
      return new Reply.Members(members);
    }
    return members.isEmpty() ? Reply.NIL : members.get(0);
  }

  private static Object move(Request request) {
    Database db = request.db();
    String from = request.next();
    String to = request.next();
    List<String> member = request.rest();
    if (!db.contains(from)) {
      return false;
    }
    db.find(to, SetValue.class);
    boolean found = db.set(from).contains(member.get(0));
    if (found && !from.equals(to)) {
      change(db, from, member, "srem");
      change(db, to, member, "sadd");
    }
    return found;
  }

  private static Object countCommon(Request request) {
    long count = request.nextAtLeast(1, "ERR numkeys should be greater than 0");
    if (count > request.remaining()) {
      throw new CommandError("ERR Number of keys can't be greater than number of args");
    }
    List<String> keys = request.take(count);
    long limit = SetOperation.limit(request);
    return SetOperation.common(
            keys.stream().map(key -> request.db().set(key).members()).toList(), limit)
        .size();
  }

  private static SetValue combine(Database db, List<String> keys, SetOperation operation) {
    SetValue result = new SetValue();
    operation
        .members(keys.stream().map(key -> db.set(key).members()).toList())
        .forEach(result::add);
    return result;
  }
}
