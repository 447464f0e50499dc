package dev.redisrecipes.embedded.lua;

import java.util.Arrays;
import java.util.List;

/** A function written in Lua, with the variables that it captured. */
final class Closure implements LuaFunction {
  /** What all closures of one function expression share. */
  record Code(
      String chunk,
      List<Scope.Local> parameters,
      boolean variadic,
      int slotCount,
      Statement body) {}

  private final Lua lua;
  private final Code code;
  private final Frame.Cell[] upvalues;

  Closure(Lua lua, Code code, Frame.Cell[] upvalues) {
    this.lua = lua;
    this.code = code;
    this.upvalues = upvalues;
  }

  @Override
  public Object[] call(Object... arguments) {
    Frame frame = execute(arguments);
    while (frame.tailCall != null) {
      frame = frame.tailCall.execute(frame.results);
    }
    return frame.results;
  }

  private Frame execute(Object[] arguments) {
    Frame frame = new Frame(code.chunk(), code.slotCount(), upvalues);
    Scope.Local.declareAll(frame, code.parameters(), arguments);
    int named = code.parameters().size();
    if (code.variadic() && arguments.length > named) {
      frame.varargs = Arrays.copyOfRange(arguments, named, arguments.length);
    }
    lua.enter(frame);
    try {
      code.body().execute(frame);
      return frame;
    } catch (LuaError error) {
      lua.failedIn(frame);
      throw error.at(frame.chunk, frame.line);
    } finally {
      lua.leave();
    }
  }
}
