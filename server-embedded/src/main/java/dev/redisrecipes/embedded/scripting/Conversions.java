package dev.redisrecipes.embedded.scripting;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.List;

/** Replies as Lua values and back, by the rules of RESP2. */
final class Conversions {
  private static final int MAX_NESTING = 1000;

  private Conversions() {}

  static Object toLua(Object reply) {
    if (reply instanceof String) {
      return reply;
    }
    if (reply instanceof Double number) {
      return Numbers.format(number);
    }
    if (reply instanceof Number number) {
      return number.doubleValue();
    }
    if (reply instanceof Boolean flag) {
      return flag ? 1.0 : 0.0;
    }
    if (reply instanceof Reply.Null) {
      return false;
    }
    if (reply instanceof Reply.Verbatim verbatim) {
      return verbatim.text();
    }
    if (reply instanceof Reply.Status status) {
      return new LuaTable().set("ok", status.text());
    }
    if (reply instanceof CommandError error) {
      return new LuaTable().set("err", error.text());
    }
    return LuaTable.listOf(items(reply).stream().map(Conversions::toLua).toList());
  }

  private static List<?> items(Object reply) {
    if (reply instanceof Reply.Mapping map) {
      return map.items();
    }
    if (reply instanceof Reply.Members set) {
      return set.items();
    }
    return reply instanceof Reply.Pairs pairs ? pairs.items() : (List<?>) reply;
  }

  static Object toReply(Object value) {
    return toReply(value, 0);
  }

  private static Object toReply(Object value, int depth) {
    if (value instanceof String) {
      return value;
    }
    if (value instanceof Double number) {
      return Math.abs(number) < 0x1p63 ? number.longValue() : Long.MIN_VALUE;
    }
    if (!(value instanceof LuaTable table)) {
      return value.equals(true) ? 1 : Reply.NIL;
    }
    if (depth > MAX_NESTING) {
      throw new CommandError("ERR reached lua stack limit");
    }
    if (table.get("err") instanceof String text) {
      return new CommandError(text);
    }
    if (table.get("ok") instanceof String text) {
      return new Reply.Status(text);
    }
    List<Object> items = new ArrayList<>();
    for (int i = 1; table.get(i) != NIL; i++) {
      items.add(toReply(table.get(i), depth + 1));
    }
    return items;
  }
}
