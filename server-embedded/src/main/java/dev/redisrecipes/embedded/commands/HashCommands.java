package dev.redisrecipes.embedded.commands;

import static java.util.Objects.requireNonNullElse;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.data.HashValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Hashes. */
final class HashCommands {
  private HashCommands() {}

  static void addTo(CommandTable table) {
    table.write("hset", -4, Keys.ONE, HashCommands::set);
    table.write(
        "hmset",
        -4,
        Keys.ONE,
        r -> {
          set(r);
          return Reply.OK;
        });
    table.write("hsetnx", 4, Keys.ONE, HashCommands::setIfAbsent);
    table.write("hdel", -3, Keys.ONE, HashCommands::delete);
    table.write("hincrby", 4, Keys.ONE, r -> Long.valueOf(update(r, HashCommands::integerAdder)));
    table.write("hincrbyfloat", 4, Keys.ONE, r -> update(r, HashCommands::decimalAdder));
    table.read("hget", 3, Keys.ONE, r -> Reply.orNil(fields(r).get(r.next())));
    table.read("hmget", -3, Keys.ONE, r -> getEach(fields(r), r.rest()));
    table.read("hexists", 3, Keys.ONE, r -> fields(r).get(r.next()) != null);
    table.read(
        "hstrlen", 3, Keys.ONE, r -> requireNonNullElse(fields(r).get(r.next()), "").length());
    table.read("hlen", 2, Keys.ONE, r -> fields(r).size());
    table.read("hkeys", 2, Keys.ONE, r -> fields(r).keys());
    table.read("hvals", 2, Keys.ONE, HashCommands::values);
    table.read("hgetall", 2, Keys.ONE, HashCommands::getAll);
    table.read(
        "hrandfield",
        -2,
        Keys.ONE,
        r -> Samples.of(r, key -> r.db().hash(key).fields(), "WITHVALUES"));
  }

  private static Dict<String> fields(Request request) {
    return request.db().hash(request.next()).fields();
  }

  private static Object getEach(Dict<String> fields, List<String> names) {
    return names.stream().map(name -> Reply.orNil(fields.get(name))).toList();
  }

  private static Object values(Request request) {
    Dict<String> fields = fields(request);
    return getEach(fields, fields.keys());
  }

  private static Object getAll(Request request) {
    List<String> items = new ArrayList<>();
    fields(request).forEach((field, value) -> Collections.addAll(items, field, value));
    return new Reply.Mapping(items);
  }

  private static int set(Request request) {
    String key = request.next();
    request.expectPairs();
    HashValue hash = request.db().hash(key);
    int before = hash.fields().size();
    while (request.hasMore()) {
      hash.fields().put(request.next(), request.next());
    }
    request.db().save(key, hash, "hset");
    return hash.fields().size() - before;
  }

  private static Object setIfAbsent(Request request) {
    String key = request.next();
    String field = request.next();
    HashValue hash = request.db().hash(key);
    if (hash.fields().get(field) != null) {
      return false;
    }
    hash.fields().put(field, request.next());
    request.db().save(key, hash, "hset");
    return true;
  }

  private static Object delete(Request request) {
    String key = request.next();
    HashValue hash = request.db().hash(key);
    long removed =
        request.rest().stream().filter(field -> hash.fields().remove(field) != null).count();
    if (removed > 0) {
      request.db().save(key, hash, "hdel");
    }
    return removed;
  }

  private static String update(Request request, Function<String, UnaryOperator<String>> adderOf) {
    String key = request.next();
    String field = request.next();
    UnaryOperator<String> add = adderOf.apply(request.next());
    HashValue hash = request.db().hash(key);
    String sum = add.apply(requireNonNullElse(hash.fields().get(field), "0"));
    hash.fields().put(field, sum);
    request.db().save(key, hash, request.name());
    return sum;
  }

  private static UnaryOperator<String> integerAdder(String text) {
    long amount = Numbers.parseLong(text);
    return old ->
        Long.toString(
            Numbers.add(amount, Numbers.parseLong(old, "ERR hash value is not an integer")));
  }

  private static UnaryOperator<String> decimalAdder(String amount) {
    if (Double.isInfinite(Numbers.parseDouble(amount))) {
      throw new CommandError("ERR value is NaN or Infinity");
    }
    return old -> {
      Numbers.parseDouble(old, "ERR hash value is not a float");
      return Numbers.addDecimals(old, amount);
    };
  }
}
