package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.BiPredicate;

/** The {@code table} library. */
final class TableLibrary {
  private TableLibrary() {}

  static LuaTable create(Lua lua) {
    LuaTable library = new LuaTable();
    library.define("getn", args -> (double) args.table(1).length());
    library.define("maxn", args -> highestIndex(args.table(1)));
    library.define("concat", TableLibrary::concat);
    library.defineMany("insert", TableLibrary::insert);
    library.defineMany("remove", TableLibrary::remove);
    library.defineMany("sort", args -> sort(lua, args));
    library.defineMany("foreach", TableLibrary::forEachPair);
    library.defineMany("foreachi", TableLibrary::forEachIndex);
    return library;
  }

  private static double highestIndex(LuaTable table) {
    double[] highest = {0};
    table.forEach(
        (key, value) -> highest[0] = Math.max(highest[0], key instanceof Double index ? index : 0));
    return highest[0];
  }

  private static String concat(Arguments args) {
    LuaTable table = args.table(1);
    StringJoiner joined = new StringJoiner(args.text(2, ""));
    for (int i = args.integer(3, 1), last = args.integer(4, table.length()); i <= last; i++) {
      String text = Values.toText(table.get(i));
      if (text == null) {
        throw new LuaError(
            "invalid value ("
                + Values.typeName(table.get(i))
                + ") at index "
                + i
                + " in table for 'concat'");
      }
      StringLibrary.checkLength((long) joined.length() + text.length());
      joined.add(text);
    }
    return joined.toString();
  }

  private static Object[] insert(Arguments args) {
    LuaTable table = args.table(1);
    if (args.count() != 2 && args.count() != 3) {
      throw new LuaError("wrong number of arguments to 'insert'");
    }
    int end = table.length() + 1;
    int position = args.count() == 2 ? end : args.integer(2);
    for (int i = end; i > position; i--) {
      table.set(i, table.get(i - 1));
    }
    table.set(position, args.get(args.count()));
    return Values.of();
  }

  private static Object[] remove(Arguments args) {
    LuaTable table = args.table(1);
    int last = table.length();
    int position = args.integer(2, last);
    if (position < 1 || position > last) {
      return Values.of();
    }
    Object removed = table.get(position);
    for (int i = position; i < last; i++) {
      table.set(i, table.get(i + 1));
    }
    table.set(last, NIL);
    return Values.of(removed);
  }

  private static Object[] sort(Lua lua, Arguments args) {
    LuaTable table = args.table(1);
    BiPredicate<Object, Object> before =
        args.get(2) == NIL
            ? (a, b) -> Operators.less(lua, a, b)
            : (a, b) -> Values.isTrue(Values.first(args.function(2).call(a, b)));
    Object[] items = new Object[table.length()];
    Arrays.setAll(items, i -> table.get(i + 1));
    try {
      Arrays.sort(
          items, (a, b) -> before.test(a, b) ? -1 : Boolean.compare(before.test(b, a), false));
    } catch (IllegalArgumentException e) {
      throw new LuaError("invalid order function for sorting");
    }
    for (int i = 0; i < items.length; i++) {
      table.set(i + 1, items[i]);
    }
    return Values.of();
  }

  private static Object[] forEachPair(Arguments args) {
    LuaTable table = args.table(1);
    for (Object[] pair = table.next(NIL); pair[0] != NIL; pair = table.next(pair[0])) {
      Object result = Values.first(args.function(2).call(pair));
      if (result != NIL) {
        return Values.of(result);
      }
    }
    return Values.of();
  }

  private static Object[] forEachIndex(Arguments args) {
    LuaTable table = args.table(1);
    for (int i = 1, last = table.length(); i <= last; i++) {
      Object result = Values.first(args.function(2).call((double) i, table.get(i)));
      if (result != NIL) {
        return Values.of(result);
      }
    }
    return Values.of();
  }
}
