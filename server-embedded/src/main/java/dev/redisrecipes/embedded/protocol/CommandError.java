package dev.redisrecipes.embedded.protocol;

/** An error reply, which starts with its code. A command throws it; an array may hold it. */
public final class CommandError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String text;

  public CommandError(String text) {
    super(text, null, false, false);
    this.text = text;
  }

  public static CommandError syntax() {
    return new CommandError("ERR syntax error");
  }

  public static CommandError wrongType() {
    return new CommandError("WRONGTYPE Operation against a key holding the wrong kind of value");
  }

  public static CommandError arity(String command) {
    return new CommandError("ERR wrong number of arguments for '" + command + "' command");
  }

  public String text() {
    return text;
  }
}
