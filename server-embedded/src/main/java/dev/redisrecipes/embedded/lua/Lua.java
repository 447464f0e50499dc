package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One interpreter, for one thread: its globals and its call stack. It has the base, string, table
 * and math libraries, and nothing that reaches a file, a class or a process.
 */
public final class Lua {
  /** The stack size that lets a thread reach the deepest recursion allowed. */
  public static final long STACK_BYTES = 256L << 20;

  private static final int MAX_DEPTH = 20_000;
  private static final int STEPS_BETWEEN_CHECKS = 1 << 14;

  private final LuaTable globals = new LuaTable();
  private final LuaTable stringMetatable = new LuaTable();
  private final List<Frame> stack = new ArrayList<>();
  private final Runnable watchdog;
  private int steps;
  private String errorPosition = "";

  /** Makes an interpreter that calls {@code watchdog} now and then, which may throw to stop it. */
  public Lua(Runnable watchdog) {
    this.watchdog = watchdog;
    LuaTable strings = StringLibrary.create(this);
    stringMetatable.set("__index", strings);
    globals
        .set("string", strings)
        .set("table", TableLibrary.create(this))
        .set("math", MathLibrary.create());
    BaseLibrary.install(this);
  }

  public LuaTable globals() {
    return globals;
  }

  /** Makes the globals and the libraries read-only, so that no program affects the next. */
  public void freeze() {
    globals.freeze();
    stringMetatable.freeze();
  }

  /** Compiles a program, or throws a {@link LuaError} that says what is wrong with it. */
  public LuaFunction compile(String source, String chunk) {
    return new Closure(this, new Parser(this, source, chunk).parseChunk(), new Frame.Cell[0]);
  }

  /** Runs a program from the top. */
  public Object[] run(LuaFunction program, Object... arguments) {
    errorPosition = "";
    stack.clear();
    try {
      return program.call(arguments);
    } catch (StackOverflowError e) {
      throw LuaError.of("stack overflow");
    } catch (OutOfMemoryError e) {
      throw LuaError.of("not enough memory");
    }
  }

  /** Where the last error was raised, as {@code chunk:line}. */
  public String errorPosition() {
    return errorPosition;
  }

  @Nullable LuaTable metatable(Object value) {
    if (value instanceof LuaTable table) {
      return table.metatable();
    }
    return value instanceof String ? stringMetatable : null;
  }

  Object metamethod(Object value, String event) {
    LuaTable metatable = metatable(value);
    return metatable == null ? NIL : metatable.get(event);
  }

  /** Calls a function, or a value with a {@code __call} metamethod. */
  Object[] call(Object target, Object[] arguments, String description) {
    if (target instanceof LuaFunction function) {
      return function.call(arguments);
    }
    if (metamethod(target, "__call") instanceof LuaFunction handler) {
      return handler.call(prepend(target, arguments));
    }
    throw Operators.cannot("call", target, description);
  }

  static Object[] prepend(Object first, Object[] rest) {
    Object[] all = new Object[rest.length + 1];
    all[0] = first;
    System.arraycopy(rest, 0, all, 1, rest.length);
    return all;
  }

  void step() {
    if (++steps >= STEPS_BETWEEN_CHECKS) {
      steps = 0;
      watchdog.run();
    }
  }

  /**
   * Brings the next check nearer when a value is large, so that it comes before memory runs out.
   */
  void weigh(Object value) {
    if (value instanceof String text) {
      steps += text.length() >> 8;
    } else if (value instanceof LuaTable table) {
      steps += table.length() >> 2;
    }
  }

  void enter(Frame frame) {
    step();
    if (stack.size() >= MAX_DEPTH) {
      throw new LuaError("stack overflow");
    }
    stack.add(frame);
  }

  void leave() {
    stack.remove(stack.size() - 1);
  }

  void failedIn(Frame frame) {
    if (errorPosition.isEmpty()) {
      errorPosition = frame.position();
    }
  }

  void recovered() {
    errorPosition = "";
  }

  /** The prefix that {@code error} gives a message: level 1 is the running function. */
  String where(int level) {
    return level < 1 || level > stack.size()
        ? ""
        : stack.get(stack.size() - level).position() + ": ";
  }
}
