package dev.redisrecipes.embedded.commands;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code SCAN} family. */
final class ScanCommands {
  private ScanCommands() {}

  static void addTo(CommandTable table) {
    table.read("scan", -2, Keys.NONE, r -> scan(r, r.db().values(), false));
    table.read(
        "hscan",
        -3,
        Keys.ONE,
        r -> {
          HashValue hash = r.db().hash(r.next());
          return scan(r, hash.fields(), isSmall(hash));
        });
    table.read(
        "sscan",
        -3,
        Keys.ONE,
        r -> {
          SetValue set = r.db().set(r.next());
          return scan(r, set.members(), isSmall(set));
        });
    table.read(
        "zscan",
        -3,
        Keys.ONE,
        r -> {
          SortedSetValue set = r.db().sortedSet(r.next());
          return scan(r, set.scores(), isSmall(set));
        });
  }

  /** Redis returns a collection in a small encoding whole, whatever the count. */
  private static boolean isSmall(Value value) {
    return Set.of("listpack", "intset").contains(value.encoding());
  }

  private static Object scan(Request request, Dict<?> entries, boolean whole) {
    long cursor = cursor(request.next());
    Map<String, String> options = new HashMap<>();
    while (request.hasMore()) {
      String option = request.option();
      if (!option.matches(request.name().equals("scan") ? "MATCH|COUNT|TYPE" : "MATCH|COUNT")) {
        throw CommandError.syntax();
      }
      options.put(option, request.next());
    }
    long count = Numbers.parseLong(options.getOrDefault("COUNT", "10"));
    if (count < 1) {
      throw CommandError.syntax();
    }
    String pattern = options.getOrDefault("MATCH", "*");
    String type = options.get("TYPE");
    List<String> found = new ArrayList<>();
    long next =
        entries.scan(
            cursor,
            whole ? Long.MAX_VALUE : count,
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
    try {
      return Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      throw new CommandError("ERR invalid cursor");
    }
  }
}
