package dev.redisrecipes.embedded.lua;

/** Anything that Lua can call. */
@FunctionalInterface
public interface LuaFunction {
  /** Returns all of the function's results. */
  Object[] call(Object... arguments);
}
