package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.scripting.Scripts;
import org.jspecify.annotations.Nullable;

/** {@code EVAL} and {@code SCRIPT}. */
final class ScriptCommands {
  private @Nullable Scripts scripts;

  void addTo(CommandTable table) {
    for (boolean readOnly : new boolean[] {false, true}) {
      String suffix = readOnly ? "_ro" : "";
      table.add(
          "eval" + suffix,
          -3,
          Keys.countedAt(2),
          r -> run(r, scripts().load(r.next()), readOnly),
          Flag.NOSCRIPT);
      table.add(
          "evalsha" + suffix,
          -3,
          Keys.countedAt(2),
          r -> run(r, r.next(), readOnly),
          Flag.NOSCRIPT);
    }
    table.keyless("script|load", 3, r -> scripts().load(r.next()), Flag.NOSCRIPT);
    table.keyless(
        "script|exists",
        -3,
        r -> r.rest().stream().map(scripts()::contains).toList(),
        Flag.NOSCRIPT);
    table.keyless(
        "script|flush", -2, r -> ServerCommands.flush(r, () -> scripts = null), Flag.NOSCRIPT);
    // No other command is read while a script runs, so none is ever running here.
    table.keyless(
        "script|kill",
        2,
        r -> new CommandError("NOTBUSY No scripts in execution right now."),
        Flag.NOSCRIPT);
  }

  /** Made at first use, so that a server starts without loading the interpreter. */
  private Scripts scripts() {
    if (scripts == null) {
      scripts = new Scripts();
    }
    return scripts;
  }

  private Object run(Request request, String sha, boolean readOnly) {
    long keyCount = request.nextLong();
    if (keyCount > request.remaining()) {
      throw new CommandError("ERR Number of keys can't be greater than number of args");
    }
    if (keyCount < 0) {
      throw new CommandError("ERR Number of keys can't be negative");
    }
    return scripts().run(sha, request, request.take(keyCount), request.rest(), readOnly);
  }
}
