package dev.redisrecipes.embedded.lua;

import org.jspecify.annotations.Nullable;

/** One activation of a Lua function. */
final class Frame {
  /** The home of a local that a closure has captured. */
  static final class Cell {
    Object value;

    Cell(Object value) {
      this.value = value;
    }
  }

  private static final Object[] NONE = {};

  final String chunk;
  final Object[] slots;
  final Cell[] upvalues;
  Object[] varargs = NONE;

  /** What the function returns, or the arguments of its tail call. */
  Object[] results = NONE;

  @Nullable Closure tailCall;
  int line;

  Frame(String chunk, int slotCount, Cell[] upvalues) {
    this.chunk = chunk;
    this.slots = new Object[slotCount];
    this.upvalues = upvalues;
  }

  String position() {
    return chunk + ":" + line;
  }
}
