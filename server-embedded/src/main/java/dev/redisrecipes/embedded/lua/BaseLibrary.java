package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;
import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** The global functions. */
final class BaseLibrary {
  private static final int MAX_RESULTS = 8000;

  private BaseLibrary() {}

  static void install(Lua lua) {
    LuaTable globals = lua.globals();
    LuaFunction nextIndex =
        state -> {
          Arguments args = new Arguments("ipairs", state);
          int index = args.integer(2) + 1;
          Object value = args.table(1).get(index);
          return value == NIL ? Values.of() : Values.of((double) index, value);
        };
    globals.set("_G", globals).set("_VERSION", "Lua 5.1");
    globals.define("type", args -> Values.typeName(args.any(1)));
    globals.define("tostring", args -> toString(lua, args.any(1)));
    globals.define("tonumber", BaseLibrary::toNumber);
    globals.defineMany("next", args -> args.table(1).next(args.get(2)));
    globals.defineMany("pairs", args -> Values.of(globals.get("next"), args.table(1), NIL));
    globals.defineMany("ipairs", args -> Values.of(nextIndex, args.table(1), 0.0));
    globals.defineMany("select", BaseLibrary::select);
    globals.defineMany("unpack", BaseLibrary::unpack);
    globals.define("rawget", args -> args.table(1).get(args.any(2)));
    globals.define("rawset", args -> args.table(1).set(args.any(2), args.any(3)));
    globals.define("rawequal", args -> Values.rawEquals(args.any(1), args.any(2)));
    globals.define("getmetatable", args -> getMetatable(lua, args.any(1)));
    globals.define("setmetatable", args -> setMetatable(lua, args));
    globals.defineMany("assert", BaseLibrary::check);
    globals.define("error", args -> raise(lua, args));
    globals.defineMany("pcall", args -> protect(lua, args.any(1), args.from(2), error -> error));
    globals.defineMany(
        "xpcall",
        args ->
            protect(
                lua,
                args.get(1),
                Values.of(),
                error -> Values.first(lua.call(args.any(2), Values.of(error), ""))));
    globals.defineMany("loadstring", args -> load(lua, args.text(1), args.text(2, args.text(1))));
    globals.defineMany(
        "load", args -> load(lua, readAll(lua, args.function(1)), args.text(2, "=(load)")));
    // The JVM collects the garbage, and does not say how much of it is Lua's.
    globals.define("collectgarbage", args -> 0.0).define("gcinfo", args -> 0.0);
  }

  private static Object toString(Lua lua, Object value) {
    return lua.metamethod(value, "__tostring") instanceof LuaFunction handler
        ? Values.first(handler.call(value))
        : Values.display(value);
  }

  private static Object toNumber(Arguments args) {
    int base = args.integer(2, 10);
    if (base == 10) {
      return requireNonNullElse(Values.toNumber(args.any(1)), NIL);
    }
    if (base < 2 || base > 36) {
      throw args.bad(2, "base out of range");
    }
    String digits = args.text(1).trim();
    try {
      return new BigInteger(base == 16 ? digits.replaceFirst("^0[xX]", "") : digits, base)
          .doubleValue();
    } catch (NumberFormatException e) {
      return NIL;
    }
  }

  private static Object[] select(Arguments args) {
    if (args.get(1).equals("#")) {
      return Values.of(args.count() - 1.0);
    }
    int wanted = Math.min(args.integer(1), args.count());
    int first = wanted < 0 ? args.count() + wanted : wanted;
    if (first < 1) {
      throw args.bad(1, "index out of range");
    }
    return args.from(first + 1);
  }

  private static Object[] unpack(Arguments args) {
    LuaTable table = args.table(1);
    int first = args.integer(2, 1);
    long count = Math.max(0, 1L + args.integer(3, table.length()) - first);
    if (count + args.count() > MAX_RESULTS) {
      throw new LuaError("too many results to unpack");
    }
    Object[] values = new Object[(int) count];
    Arrays.setAll(values, i -> table.get(first + i));
    return values;
  }

  private static Object getMetatable(Lua lua, Object value) {
    Object disguise = lua.metamethod(value, "__metatable");
    return disguise != NIL ? disguise : requireNonNullElse(lua.metatable(value), NIL);
  }

  private static Object setMetatable(Lua lua, Arguments args) {
    LuaTable table = args.table(1);
    if (args.count() < 2 || !(args.get(2) == NIL || args.get(2) instanceof LuaTable)) {
      throw args.bad(2, "nil or table expected");
    }
    if (lua.metamethod(table, "__metatable") != NIL) {
      throw new LuaError("cannot change a protected metatable");
    }
    table.setMetatable(args.get(2) instanceof LuaTable metatable ? metatable : null);
    return table;
  }

  private static Object[] check(Arguments args) {
    if (!Values.isTrue(args.any(1))) {
      throw new LuaError(args.text(2, "assertion failed!"));
    }
    return args.from(1);
  }

  private static Object raise(Lua lua, Arguments args) {
    String message = Values.toText(args.get(1));
    int level = args.integer(2, 1);
    throw LuaError.of(message == null || level < 1 ? args.get(1) : lua.where(level) + message);
  }

  private static Object[] protect(
      Lua lua, Object function, Object[] arguments, UnaryOperator<Object> handler) {
    try {
      return Lua.prepend(true, lua.call(function, arguments, ""));
    } catch (LuaError error) {
      Object caught = error.caught();
      lua.recovered();
      return Values.of(false, handler.apply(caught));
    }
  }

  private static String readAll(Lua lua, LuaFunction reader) {
    StringBuilder source = new StringBuilder();
    while (Values.first(reader.call()) instanceof String piece && !piece.isEmpty()) {
      lua.step();
      StringLibrary.checkLength((long) source.length() + piece.length());
      source.append(piece);
    }
    return source.toString();
  }

  private static Object[] load(Lua lua, String source, String name) {
    String firstLine = name.lines().findFirst().orElse("");
    String chunk =
        name.startsWith("=") || name.startsWith("@")
            ? name.substring(1)
            : "[string \"" + firstLine + (firstLine.equals(name) ? "" : "...") + "\"]";
    try {
      return Values.of(lua.compile(source, chunk));
    } catch (LuaError error) {
      return Values.of(NIL, error.value());
    }
  }
}
