package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table: an array for the keys 1 to n, and the other entries in order of insertion. */
public final class LuaTable {
  private static final class Entry {
    final Object key;
    Object value;
    int position;

    Entry(Object key, Object value, int position) {
      this.key = key;
      this.value = value;
      this.position = position;
    }
  }

  private final List<Object> array = new ArrayList<>();
  private final Map<Object, Entry> byKey = new HashMap<>();
  // A cleared entry stays until the next insertion, so that a traversal may clear as it goes.
  private final List<Entry> entries = new ArrayList<>();
  private int cleared;
  private @Nullable LuaTable metatable;
  private boolean frozen;

  public static LuaTable listOf(List<?> values) {
    LuaTable table = new LuaTable();
    table.array.addAll(values);
    return table;
  }

  public Object get(int index) {
    return index >= 1 && index <= array.size()
        ? array.get(index - 1)
        : get((Object) (double) index);
  }

  public Object get(Object key) {
    int index = arrayIndex(key);
    if (index >= 0 && index < array.size()) {
      return array.get(index);
    }
    Entry entry = byKey.get(normal(key));
    return entry == null ? NIL : entry.value;
  }

  public LuaTable set(int index, Object value) {
    return set((Object) (double) index, value);
  }

  public LuaTable set(Object key, Object value) {
    checkWritable();
    int index = arrayIndex(key);
    if (index >= 0 && index < array.size()) {
      array.set(index, value);
    } else if (index == array.size() && value != NIL) {
      setEntry(key, NIL);
      array.add(value);
      absorbFollowing();
    } else if (key == NIL || (key instanceof Double number && number.isNaN())) {
      throw new LuaError("table index is " + (key == NIL ? "nil" : "NaN"));
    } else {
      setEntry(normal(key), value);
    }
    return this;
  }

  /** Adds a library function, which reads its arguments through {@link Arguments}. */
  public LuaTable define(String name, Function<Arguments, Object> body) {
    return defineMany(name, arguments -> Values.of(body.apply(arguments)));
  }

  /** Adds a library function with any number of results. */
  public LuaTable defineMany(String name, Function<Arguments, Object[]> body) {
    return set(name, (LuaFunction) values -> body.apply(new Arguments(name, values)));
  }

  /** A border: an index whose value is set while the next one is not. */
  public int length() {
    int high = array.size();
    if (high == 0 || array.get(high - 1) != NIL) {
      return high;
    }
    int low = 0;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (array.get(middle - 1) == NIL) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return low;
  }

  /** The key and value after {@code key}, or a lone nil at the end. */
  public Object[] next(Object key) {
    for (int at = positionAfter(key); at < array.size() + entries.size(); at++) {
      if (at >= array.size()) {
        Entry entry = entries.get(at - array.size());
        if (entry.value != NIL) {
          return Values.of(entry.key, entry.value);
        }
      } else if (array.get(at) != NIL) {
        return Values.of(at + 1.0, array.get(at));
      }
    }
    return Values.of(NIL);
  }

  public void forEach(BiConsumer<Object, Object> action) {
    for (Object[] pair = next(NIL); pair[0] != NIL; pair = next(pair[0])) {
      action.accept(pair[0], pair[1]);
    }
  }

  /** Whether it may have any key beyond 1 to n. */
  public boolean hasNamedEntries() {
    return !entries.isEmpty();
  }

  public @Nullable LuaTable metatable() {
    return metatable;
  }

  public void setMetatable(@Nullable LuaTable metatable) {
    checkWritable();
    this.metatable = metatable;
  }

  /** Refuses every later change to this table and to the tables in it. */
  public void freeze() {
    if (frozen) {
      return;
    }
    frozen = true;
    forEach(
        (key, value) -> {
          if (value instanceof LuaTable table) {
            table.freeze();
          }
        });
    if (metatable != null) {
      metatable.freeze();
    }
  }

  private void checkWritable() {
    if (frozen) {
      throw new LuaError("Attempt to modify a readonly table");
    }
  }

  private void setEntry(Object key, Object value) {
    Entry entry = byKey.get(key);
    if (entry != null) {
      cleared += (value == NIL ? 1 : 0) - (entry.value == NIL ? 1 : 0);
      entry.value = value;
    } else if (value != NIL) {
      if (cleared > entries.size() / 2) {
        dropCleared();
      }
      entry = new Entry(key, value, entries.size());
      byKey.put(key, entry);
      entries.add(entry);
    }
  }

  private void dropCleared() {
    entries.removeIf(entry -> entry.value == NIL);
    byKey.values().removeIf(entry -> entry.value == NIL);
    for (int i = 0; i < entries.size(); i++) {
      entries.get(i).position = i;
    }
    cleared = 0;
  }

  private void absorbFollowing() {
    while (entries.size() > cleared) {
      Object key = array.size() + 1.0;
      Object value = get(key);
      if (value == NIL) {
        return;
      }
      setEntry(key, NIL);
      array.add(value);
    }
  }

  private int positionAfter(Object key) {
    if (key == NIL) {
      return 0;
    }
    int index = arrayIndex(key);
    if (index >= 0 && index < array.size()) {
      return index + 1;
    }
    Entry entry = byKey.get(normal(key));
    if (entry == null) {
      throw LuaError.of("invalid key to 'next'");
    }
    return array.size() + entry.position + 1;
  }

  private static int arrayIndex(Object key) {
    return key instanceof Double number && number > 0 && number == number.intValue()
        ? number.intValue() - 1
        : -1;
  }

  private static Object normal(Object key) {
    return key instanceof Double number && number == 0 ? (Object) 0.0 : key;
  }
}
