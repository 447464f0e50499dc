package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.List;
import java.util.Locale;

/**
 * Lua's operators, with their coercions and metamethods. Expressions are passed to name a culprit.
 */
final class Operators {
  /** Stands for an operand that has no name. */
  static final Expression UNNAMED = new Expressions.Constant(NIL);

  private static final int MAX_METATABLE_CHAIN = 100;

  enum Arithmetic {
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    POW,
    UNM;

    static Arithmetic of(String symbol) {
      return List.of(ADD, SUB, MUL, DIV, MOD, POW).get("+-*/%^".indexOf(symbol));
    }

    double apply(double a, double b) {
      return switch (this) {
        case ADD -> a + b;
        case SUB -> a - b;
        case MUL -> a * b;
        case DIV -> a / b;
        case MOD -> a - Math.floor(a / b) * b;
        case POW -> Math.pow(a, b);
        case UNM -> -a;
      };
    }
  }

  private Operators() {}

  static Object arithmetic(
      Lua lua, Arithmetic kind, Object a, Object b, Expression left, Expression right) {
    Double x = Values.toNumber(a);
    Double y = Values.toNumber(b);
    if (x != null && y != null) {
      return kind.apply(x, y);
    }
    Object handler = either(lua, a, b, "__" + kind.name().toLowerCase(Locale.ROOT));
    if (handler == NIL) {
      throw cannot(
          "perform arithmetic on", x == null ? a : b, (x == null ? left : right).description());
    }
    return apply(lua, handler, a, b);
  }

  static Object concatenate(Lua lua, Object a, Object b, Expression left, Expression right) {
    String x = Values.toText(a);
    String y = Values.toText(b);
    if (x != null && y != null) {
      StringLibrary.checkLength((long) x.length() + y.length());
      String joined = x.concat(y);
      lua.weigh(joined);
      return joined;
    }
    Object handler = either(lua, a, b, "__concat");
    if (handler == NIL) {
      throw cannot("concatenate", x == null ? a : b, (x == null ? left : right).description());
    }
    return apply(lua, handler, a, b);
  }

  static Object length(Object value, Expression source) {
    if (value instanceof String text) {
      return (double) text.length();
    }
    if (value instanceof LuaTable table) {
      return (double) table.length();
    }
    throw cannot("get length of", value, source.description());
  }

  static boolean equal(Lua lua, Object a, Object b) {
    if (Values.rawEquals(a, b)) {
      return true;
    }
    Object handler = a instanceof LuaTable ? both(lua, a, b, "__eq") : NIL;
    return handler != NIL && Values.isTrue(apply(lua, handler, a, b));
  }

  static boolean less(Lua lua, Object a, Object b) {
    if (a instanceof Double x && b instanceof Double y) {
      return x < y;
    }
    if (a instanceof String x && b instanceof String y) {
      return x.compareTo(y) < 0;
    }
    Object handler = both(lua, a, b, "__lt");
    if (handler == NIL) {
      throw incomparable(a, b);
    }
    return Values.isTrue(apply(lua, handler, a, b));
  }

  static boolean lessOrEqual(Lua lua, Object a, Object b) {
    if (a instanceof Double x && b instanceof Double y) {
      return x <= y;
    }
    if (a instanceof String x && b instanceof String y) {
      return x.compareTo(y) <= 0;
    }
    Object handler = both(lua, a, b, "__le");
    if (handler != NIL) {
      return Values.isTrue(apply(lua, handler, a, b));
    }
    if (both(lua, a, b, "__lt") == NIL) {
      throw incomparable(a, b);
    }
    return !less(lua, b, a);
  }

  static Object index(Lua lua, Object start, Object key, Expression source) {
    Object target = start;
    for (int hops = 0; hops < MAX_METATABLE_CHAIN; hops++) {
      Object value = target instanceof LuaTable table ? table.get(key) : NIL;
      if (value != NIL) {
        return value;
      }
      Object handler = lua.metamethod(target, "__index");
      if (handler instanceof LuaFunction function) {
        return Values.first(function.call(target, key));
      }
      if (handler == NIL) {
        if (target instanceof LuaTable) {
          return NIL;
        }
        throw cannot("index", target, hops == 0 ? source.description() : "");
      }
      target = handler;
    }
    throw new LuaError("loop in gettable");
  }

  static void store(Lua lua, Object start, Object key, Object value, Expression source) {
    Object target = start;
    for (int hops = 0; hops < MAX_METATABLE_CHAIN; hops++) {
      Object handler = lua.metamethod(target, "__newindex");
      if (target instanceof LuaTable table && (handler == NIL || table.get(key) != NIL)) {
        table.set(key, value);
        return;
      }
      if (handler instanceof LuaFunction function) {
        function.call(target, key, value);
        return;
      }
      if (handler == NIL) {
        throw cannot("index", target, hops == 0 ? source.description() : "");
      }
      target = handler;
    }
    throw new LuaError("loop in settable");
  }

  static LuaError cannot(String action, Object culprit, String description) {
    String value = "a " + Values.typeName(culprit) + " value";
    return new LuaError(
        "attempt to "
            + action
            + " "
            + (description.isEmpty() ? value : description + " (" + value + ")"));
  }

  private static LuaError incomparable(Object a, Object b) {
    String left = Values.typeName(a);
    String right = Values.typeName(b);
    return new LuaError(
        "attempt to compare "
            + (left.equals(right) ? "two " + left + " values" : left + " with " + right));
  }

  private static Object either(Lua lua, Object a, Object b, String event) {
    Object handler = lua.metamethod(a, event);
    return handler != NIL ? handler : lua.metamethod(b, event);
  }

  private static Object both(Lua lua, Object a, Object b, String event) {
    Object handler = lua.metamethod(a, event);
    return handler.equals(lua.metamethod(b, event)) ? handler : NIL;
  }

  private static Object apply(Lua lua, Object handler, Object a, Object b) {
    return Values.first(lua.call(handler, Values.of(a, b), ""));
  }
}
