package dev.redisrecipes.embedded.commands;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.data.HashValue;
import dev.redisrecipes.embedded.data.SetValue;
import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.data.Value;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The {@code SCAN} family. */
final class ScanCommands {
  private ScanCommands() {}

  static void addTo(CommandTable table) {
    table.read("scan", -2, Keys.NONE, r -> scan(r, cursor(r.next()), r.db().values(), false));
    table.read("hscan", -3, Keys.ONE, r -> scanKey(r, HashValue.class, HashValue::fields));
    table.read("sscan", -3, Keys.ONE, r -> scanKey(r, SetValue.class, SetValue::members));
    table.read(
        "zscan", -3, Keys.ONE, r -> scanKey(r, SortedSetValue.class, SortedSetValue::scores));
  }

  private static <V extends Value> Object scanKey(
      Request request, Class<V> type, Function<V, Dict<?>> entries) {
    String key = request.next();
    long cursor = cursor(request.next());
    V value = request.db().find(key, type);
    if (value == null) {
      return List.of("0", List.of());
    }
    // Redis returns a collection in a small encoding whole, whatever the cursor and the count.
    boolean small = Set.of("listpack", "intset").contains(value.encoding());
    return scan(request, small ? 0 : cursor, entries.apply(value), small);
  }

  private static Object scan(Request request, long cursor, Dict<?> entries, boolean whole) {
    Map<String, String> options = new HashMap<>(Map.of("COUNT", "10", "MATCH", "*"));
    while (request.hasMore()) {
      String option = request.option();
      if (!option.matches(request.name().equals("scan") ? "MATCH|COUNT|TYPE" : "MATCH|COUNT")
          || (option.equals("COUNT") && Numbers.parseLong(request.peek()) < 1)) {
        throw CommandError.syntax();
      }
      options.put(option, request.next());
    }
    String pattern = requireNonNull(options.get("MATCH"));
    String type = options.get("TYPE");
    List<String> found = new ArrayList<>();
    long next =
        entries.scan(
            cursor,
            whole ? Long.MAX_VALUE : Long.parseLong(options.get("COUNT")),
            (name, value) -> {
              if (Glob.matches(pattern, name)
                  && (type == null || ((Value) value).type().equalsIgnoreCase(type))) {
                found.add(name);
                if (value instanceof String text) {
                  found.add(text);
                } else if (value instanceof Double score) {
                  found.add(Numbers.format(score));
                }
              }
            });
    return List.of(Long.toString(next), found);
  }

  private static long cursor(String text) {
    if (!text.matches("([-+]?\\d{1,20})?")
        || (!text.isEmpty() && new BigInteger(text).bitLength() > Long.SIZE)) {
      throw new CommandError("ERR invalid cursor");
    }
    return text.isEmpty() ? 0 : new BigInteger(text).longValue();
  }
}
