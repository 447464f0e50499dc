package dev.redisrecipes.embedded.scripting;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replies as Lua values and back, by the rules of the protocol that the script has chosen. */
final class Conversions {
  private static final int MAX_NESTING = 1000;

  private Conversions() {}

  static Object toLua(Object reply, boolean resp3) {
    if (reply instanceof String) {
      return reply;
    }
    if (reply instanceof Double number) {
      return resp3 ? new LuaTable().set("double", number) : Numbers.format(number);
    }
    if (reply instanceof Number number) {
      return number.doubleValue();
    }
    if (reply instanceof Boolean flag) {
      return flag ? 1.0 : 0.0;
    }
    if (reply instanceof Reply.Null) {
      return resp3 ? NIL : false;
    }
    if (reply instanceof Reply.Status status) {
      return new LuaTable().set("ok", status.text());
    }
    if (reply instanceof CommandError error) {
      return new LuaTable().set("err", error.text());
    }
    if (reply instanceof Reply.Decimal decimal) {
      return resp3 ? toLua(Double.valueOf(decimal.text()), true) : decimal.text();
    }
    if (reply instanceof Reply.Verbatim verbatim) {
      return resp3
          ? new LuaTable()
              .set(
                  "verbatim_string",
                  new LuaTable().set("format", verbatim.format()).set("string", verbatim.text()))
          : verbatim.text();
    }
    Object shaped = Reply.shape(reply, resp3);
    List<?> items =
        shaped instanceof Reply.Aggregate aggregate ? aggregate.items() : (List<?>) shaped;
    List<Object> values = new ArrayList<>(items.size());
    for (Object item : items) {
      values.add(toLua(item, resp3));
    }
    if (!resp3 || shaped instanceof List) {
      return LuaTable.listOf(values);
    }
    boolean isMap = shaped instanceof Reply.Mapping;
    LuaTable content = new LuaTable();
    for (int i = 0; i < values.size(); i += isMap ? 2 : 1) {
      content.set(values.get(i), isMap ? values.get(i + 1) : true);
    }
    return new LuaTable().set(isMap ? "map" : "set", content);
  }

  static Object toReply(Object value, boolean resp3) {
    return toReply(value, resp3, 0);
  }

  private static Object toReply(Object value, boolean resp3, int depth) {
    if (value instanceof String) {
      return value;
    }
    if (value instanceof Double number) {
      return Math.abs(number) < 0x1p63 ? number.longValue() : Long.MIN_VALUE;
    }
    if (value instanceof Boolean flag) {
      return resp3 ? new Reply.Truth(flag) : flag ? 1 : Reply.NIL;
    }
    if (!(value instanceof LuaTable table)) {
      return Reply.NIL;
    }
    if (depth > MAX_NESTING) {
      throw new CommandError("ERR reached lua stack limit");
    }
    Object special = table.hasNamedEntries() ? special(table, resp3, depth) : null;
    if (special != null) {
      return special;
    }
    List<Object> items = new ArrayList<>();
    for (int i = 1; table.get(i) != NIL; i++) {
      items.add(toReply(table.get(i), resp3, depth + 1));
    }
    return items;
  }

  private static @Nullable Object special(LuaTable table, boolean resp3, int depth) {
    if (table.get("err") instanceof String text) {
      return new CommandError(text);
    }
    if (table.get("ok") instanceof String text) {
      return new Reply.Status(text);
    }
    if (table.get("double") instanceof Double number) {
      return number;
    }
    if (table.get("big_number") instanceof String digits) {
      return new Reply.BigNumber(digits);
    }
    if (table.get("verbatim_string") instanceof LuaTable verbatim
        && verbatim.get("format") instanceof String format
        && verbatim.get("string") instanceof String text) {
      return new Reply.Verbatim(format, text);
    }
    boolean isMap = table.get("map") instanceof LuaTable;
    if (!(table.get(isMap ? "map" : "set") instanceof LuaTable content)) {
      return null;
    }
    List<Object> items = new ArrayList<>();
    content.forEach(
        (key, value) ->
            (isMap ? List.of(key, value) : List.of(key))
                .forEach(item -> items.add(toReply(item, resp3, depth + 1))));
    return isMap ? new Reply.Mapping(items) : new Reply.Members(items);
  }
}
