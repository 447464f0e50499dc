package dev.redisrecipes.embedded.lua;

/** Lua's {@code nil}. */
public enum Nil {
  NIL
}
