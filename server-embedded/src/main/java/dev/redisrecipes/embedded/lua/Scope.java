package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The variables of the function being compiled, resolved to slots and upvalues. */
final class Scope {
  /** A variable that an inner function can capture. */
  interface Variable extends Expression.Assignable {
    Frame.Cell cell(Frame frame);
  }

  /** A local variable. Whether it is captured is known once its function is compiled. */
  static final class Local implements Variable {
    private final String name;
    private final int slot;
    private boolean captured;

    private Local(String name, int slot) {
      this.name = name;
      this.slot = slot;
    }

    static void declareAll(Frame frame, List<Local> locals, Object[] values) {
      for (int i = 0; i < locals.size(); i++) {
        locals.get(i).declare(frame, i < values.length ? values[i] : NIL);
      }
    }

    /** Starts a new instance of the variable, as each turn of a loop does. */
    void declare(Frame frame, Object value) {
      frame.slots[slot] = captured ? new Frame.Cell(value) : value;
    }

    @Override
    public Object evaluate(Frame frame) {
      return captured ? cell(frame).value : frame.slots[slot];
    }

    @Override
    public Consumer<Object> locate(Frame frame) {
      return captured ? value -> cell(frame).value = value : value -> frame.slots[slot] = value;
    }

    @Override
    public Frame.Cell cell(Frame frame) {
      return (Frame.Cell) frame.slots[slot];
    }

    @Override
    public String description() {
      return "local '" + name + "'";
    }
  }

  private record Upvalue(String name, int index) implements Variable {
    @Override
    public Object evaluate(Frame frame) {
      return cell(frame).value;
    }

    @Override
    public Consumer<Object> locate(Frame frame) {
      return value -> cell(frame).value = value;
    }

    @Override
    public Frame.Cell cell(Frame frame) {
      return frame.upvalues[index];
    }

    @Override
    public String description() {
      return "upvalue '" + name + "'";
    }
  }

  final @Nullable Scope parent;

  /** The parent's variables that this function captures, in the order of its upvalues. */
  final List<Variable> captures = new ArrayList<>();

  boolean variadic;
  int loopDepth;
  int slotCount;
  private final List<Local> visible = new ArrayList<>();

  Scope(@Nullable Scope parent) {
    this.parent = parent;
  }

  Local declare(String name) {
    Local local = new Local(name, visible.size());
    visible.add(local);
    slotCount = Math.max(slotCount, visible.size());
    return local;
  }

  int mark() {
    return visible.size();
  }

  void forgetSince(int mark) {
    visible.subList(mark, visible.size()).clear();
  }

  /** The variable of that name, or null for a global. */
  @Nullable Variable find(String name) {
    for (int i = visible.size() - 1; i >= 0; i--) {
      if (visible.get(i).name.equals(name)) {
        return visible.get(i);
      }
    }
    Variable outer = parent == null ? null : parent.find(name);
    if (outer == null) {
      return null;
    }
    if (outer instanceof Local local) {
      local.captured = true;
    }
    if (!captures.contains(outer)) {
      captures.add(outer);
    }
    return new Upvalue(name, captures.indexOf(outer));
  }
}
