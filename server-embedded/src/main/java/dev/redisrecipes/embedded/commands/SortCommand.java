package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.HashValue;
import dev.redisrecipes.embedded.data.ListValue;
import dev.redisrecipes.embedded.data.SetValue;
import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.data.StringValue;
import dev.redisrecipes.embedded.data.Value;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code SORT}, with the options of one request. */
final class SortCommand {
  private record Row(String item, @Nullable String text, double number) {}

  private final Database db;
  private final List<String> gets = new ArrayList<>();
  private @Nullable String by;
  private @Nullable String target;
  private boolean descending;
  private boolean alphabetic;
  private long offset;
  private long count = -1;

  private SortCommand(Database db) {
    this.db = db;
  }

  static void addTo(CommandTable table) {
    table.write("sort", -2, Keys.ONE.andAfter("STORE"), r -> new SortCommand(r.db()).run(r, true));
    table.read("sort_ro", -2, Keys.ONE, r -> new SortCommand(r.db()).run(r, false));
  }

  private Object run(Request request, boolean mayStore) {
    String key = request.next();
    while (request.hasMore()) {
      readOption(request, mayStore);
    }
    Value source = db.values().get(key);
    List<String> items = itemsOf(source);
    // A set has no order of its own, so what is stored from it is sorted even when that was not
    // asked for.
    if (by != null && !by.contains("*") && source instanceof SetValue && target != null) {
      by = null;
      alphabetic = true;
    }
    if (by == null || by.contains("*")) {
      items =
          items.stream().map(this::row).toList().stream()
              .sorted(descending ? order().reversed() : order())
              .map(Row::item)
              .toList();
    } else if (descending && !(source instanceof SetValue)) {
      Collections.reverse(items);
    }
    List<Object> result =
        items.stream()
            .skip(Math.max(0, offset))
            .limit(count < 0 ? Long.MAX_VALUE : count)
            .flatMap(
                item ->
                    gets.isEmpty()
                        ? Stream.of(item)
                        : gets.stream().map(pattern -> Reply.orNil(lookUp(pattern, item))))
            .toList();
    if (target == null) {
      return result;
    }
    ListValue list = new ListValue();
    result.forEach(item -> list.push(false, item instanceof String text ? text : ""));
    db.replace(target, list, "sortstore");
    return list.size();
  }

  private void readOption(Request request, boolean mayStore) {
    String option = request.option();
    if (option.equals("ASC") || option.equals("DESC")) {
      descending = option.equals("DESC");
    } else if (option.equals("ALPHA")) {
      alphabetic = true;
    } else if (option.equals("LIMIT") && request.remaining() >= 2) {
      offset = request.nextLong();
      count = request.nextLong();
    } else if (option.equals("STORE") && mayStore) {
      target = request.next();
    } else if (option.equals("BY") || option.equals("GET")) {
      String pattern = request.next();
      if (request.engine().settings.cluster() && (option.equals("GET") || pattern.contains("*"))) {
        throw new CommandError("ERR " + option + " option of SORT denied in Cluster mode.");
      }
      if (option.equals("GET")) {
        gets.add(pattern);
      } else if (by == null || by.contains("*")) {
        by = pattern;
      }
    } else {
      throw CommandError.syntax();
    }
  }

  private static List<String> itemsOf(@Nullable Value source) {
    if (source instanceof SetValue set) {
      return set.list();
    }
    if (source instanceof SortedSetValue set) {
      return new ArrayList<>(SortedSetCommands.members(set.range(0, set.size())));
    }
    if (source != null && !(source instanceof ListValue)) {
      throw CommandError.wrongType();
    }
    return source == null ? new ArrayList<>() : new ArrayList<>((ListValue) source);
  }

  private Row row(String item) {
    String text = by == null ? item : lookUp(by, item);
    String number = alphabetic || text == null ? "" : text.split("\0", 2)[0].stripLeading();
    return new Row(
        item,
        text,
        !number.isEmpty()
            ? Numbers.parseDouble(number, "ERR One or more scores can't be converted into double")
                + 0.0
            : 0);
  }

  private Comparator<Row> order() {
    return alphabetic
        ? Comparator.comparing(Row::text, Comparator.nullsFirst(Comparator.naturalOrder()))
        : Comparator.comparingDouble(Row::number).thenComparing(Row::item);
  }

  /** The string that {@code key*} or {@code key*->field} names for an item. */
  private @Nullable String lookUp(String pattern, String item) {
    int star = pattern.indexOf('*');
    if (star < 0) {
      return pattern.equals("#") ? item : null;
    }
    int arrow = pattern.indexOf("->", star);
    boolean inHash = arrow >= 0 && arrow + 2 < pattern.length();
    Value value =
        db.values()
            .get(
                pattern.substring(0, star)
                    + item
                    + pattern.substring(star + 1, inHash ? arrow : pattern.length()));
    if (inHash) {
      return value instanceof HashValue hash
          ? hash.fields().get(pattern.substring(arrow + 2))
          : null;
    }
    return value instanceof StringValue string ? string.text() : null;
  }
}
