package dev.redisrecipes.embedded.lua;

/** A compiled statement. */
@FunctionalInterface
interface Statement {
  /** Where control goes after a statement. */
  enum Flow {
    NEXT,
    BREAK,
    RETURN
  }

  Flow execute(Frame frame);
}
