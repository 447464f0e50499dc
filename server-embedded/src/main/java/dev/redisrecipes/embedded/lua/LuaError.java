package dev.redisrecipes.embedded.lua;

/** An error on its way to the nearest {@code pcall}. */
public final class LuaError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private transient Object value;
  private boolean wantsPosition;
  private boolean fatal;

  /** A runtime error, whose message gains the position of the code that was running. */
  public LuaError(String message) {
    this(message, true);
  }

  private LuaError(Object value, boolean wantsPosition) {
    super(null, null, false, false);
    this.value = value;
    this.wantsPosition = wantsPosition;
  }

  /** An error that carries {@code value} as it is. */
  public static LuaError of(Object value) {
    return new LuaError(value, false);
  }

  /** An error that no {@code pcall} catches. */
  public static LuaError fatal(String message) {
    LuaError error = of(message);
    error.fatal = true;
    return error;
  }

  public Object value() {
    return value;
  }

  @Override
  public String getMessage() {
    return Values.display(value);
  }

  LuaError at(String chunk, int line) {
    if (wantsPosition) {
      value = chunk + ":" + line + ": " + value;
      wantsPosition = false;
    }
    return this;
  }

  /** Gives up on a position, as Lua does when no Lua function made the failing call. */
  Object caught() {
    if (fatal) {
      throw this;
    }
    wantsPosition = false;
    return value;
  }
}
