package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.scripting.Sandbox;
import dev.redisrecipes.embedded.scripting.Scripts;
import java.util.List;

/** {@code EVAL} and {@code SCRIPT}. */
final class ScriptCommands {
  private ScriptCommands() {}

  static void addTo(CommandTable table) {
    for (boolean readOnly : new boolean[] {false, true}) {
      String suffix = readOnly ? "_ro" : "";
      Flag effect = readOnly ? Flag.READONLY : Flag.MAY_WRITE;
      table.add(
          "eval" + suffix,
          -3,
          Keys.countedAt(2),
          r -> run(r, true, readOnly),
          Flag.NOSCRIPT,
          effect);
      table.add(
          "evalsha" + suffix,
          -3,
          Keys.countedAt(2),
          r -> run(r, false, readOnly),
          Flag.NOSCRIPT,
          effect);
    }
    table.keyless("script|load", 3, r -> Scripts.of(r.engine()).load(r.next()), Flag.NOSCRIPT);
    table.keyless(
        "script|exists",
        -3,
        r -> r.rest().stream().map(Scripts.of(r.engine())::contains).toList(),
        Flag.NOSCRIPT);
    table.keyless(
        "script|flush",
        -2,
        r -> ServerCommands.flush(r, () -> Scripts.flush(r.engine())),
        Flag.NOSCRIPT);
    table.keyless(
        "script|kill", 2, r -> Sandbox.kill(r.engine(), false), Flag.NOSCRIPT, Flag.ALLOW_BUSY);
  }

  private static Object run(Request request, boolean isSource, boolean readOnly) {
    String script = request.next();
    if (!isSource && script.length() != 40) {
      throw Scripts.unknown();
    }
    List<String> keys = keys(request, request.nextLong());
    Scripts scripts = Scripts.of(request.engine());
    return scripts.run(
        isSource ? scripts.load(script) : script, request, keys, request.rest(), readOnly);
  }

  static List<String> keys(Request request, long count) {
    if (count > request.remaining()) {
      throw new CommandError("ERR Number of keys can't be greater than number of args");
    }
    if (count < 0) {
      throw new CommandError("ERR Number of keys can't be negative");
    }
    return request.take(count);
  }
}
