package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.Arrays;

/** The arguments of a library function, counted from 1 and checked as Lua checks them. */
public final class Arguments {
  private final String function;
  private final Object[] values;

  Arguments(String function, Object[] values) {
    this.function = function;
    this.values = values;
  }

  public int count() {
    return values.length;
  }

  /** The argument, or nil if it is missing. */
  public Object get(int position) {
    return position <= values.length ? values[position - 1] : NIL;
  }

  /** The argument, which may be nil but not missing. */
  public Object any(int position) {
    if (position > values.length) {
      throw bad(position, "value expected");
    }
    return get(position);
  }

  public Object[] from(int position) {
    return Arrays.copyOfRange(values, Math.min(position - 1, values.length), values.length);
  }

  public double number(int position) {
    Double number = Values.toNumber(get(position));
    if (number == null) {
      throw expected(position, "number");
    }
    return number;
  }

  public int integer(int position) {
    return (int) number(position);
  }

  public int integer(int position, int absent) {
    return get(position) == NIL ? absent : integer(position);
  }

  public String text(int position) {
    String text = Values.toText(get(position));
    if (text == null) {
      throw expected(position, "string");
    }
    return text;
  }

  public String text(int position, String absent) {
    return get(position) == NIL ? absent : text(position);
  }

  public LuaTable table(int position) {
    if (get(position) instanceof LuaTable table) {
      return table;
    }
    throw expected(position, "table");
  }

  public LuaFunction function(int position) {
    if (get(position) instanceof LuaFunction callable) {
      return callable;
    }
    throw expected(position, "function");
  }

  public LuaError bad(int position, String why) {
    return new LuaError("bad argument #" + position + " to '" + function + "' (" + why + ")");
  }

  private LuaError expected(int position, String type) {
    return bad(
        position,
        type
            + " expected, got "
            + (position > values.length ? "no value" : Values.typeName(get(position))));
  }
}
