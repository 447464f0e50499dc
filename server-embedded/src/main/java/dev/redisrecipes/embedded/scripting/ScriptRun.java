package dev.redisrecipes.embedded.scripting;

import dev.redisrecipes.embedded.engine.Command;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.engine.Settings;
import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a script: its keys and arguments, and the rules for the commands that it sends. */
final class ScriptRun {
  final LuaTable keys;
  final LuaTable arguments;
  boolean resp3;
  private final Request caller;
  private final Set<String> declaredKeys;
  private final Set<String> emptiedKeys = new HashSet<>();
  private final boolean readOnly;
  private boolean hasWritten;

  /** The flags are null for a script that has no shebang. */
  ScriptRun(
      Request caller,
      List<String> keys,
      List<String> arguments,
      @Nullable List<String> flags,
      boolean calledReadOnly) {
    boolean cluster = caller.engine().settings.cluster();
    if (flags != null && cluster && flags.contains("no-cluster")) {
      throw new CommandError("ERR Can not run script on cluster, 'no-cluster' flag is set.");
    }
    if (flags != null && calledReadOnly && !flags.contains("no-writes")) {
      throw new CommandError("ERR Can not execute a script with write flag using *_ro command.");
    }
    this.caller = caller;
    this.declaredKeys = cluster ? new HashSet<>(keys) : Set.of();
    this.keys = LuaTable.listOf(keys);
    this.arguments = LuaTable.listOf(arguments);
    this.readOnly = calledReadOnly || (flags != null && flags.contains("no-writes"));
  }

  Request caller() {
    return caller;
  }

  boolean hasWritten() {
    return hasWritten;
  }

  /** Returns a command's reply, which may be an error. */
  Object call(Arguments args) {
    try {
      List<String> words = words(args);
      Command command = admit(words);
      Settings settings = caller.engine().settings;
      List<String> touched = settings.cluster() ? command.keys().in(words) : List.of();
      checkLocal(touched);
      List<String> present =
          settings.refusesEmptiedKeys()
              ? touched.stream().filter(caller.db()::contains).toList()
              : List.of();
      Object reply = new Request(caller.engine(), caller.client(), command, words).runFromScript();
      for (String key : present) {
        if (!caller.db().contains(key)) {
          emptiedKeys.add(key);
        }
      }
      return reply;
    } catch (CommandError refusal) {
      return refusal;
    }
  }

  private static List<String> words(Arguments args) {
    if (args.count() == 0) {
      throw new CommandError("ERR Please specify at least one argument for this redis lib call");
    }
    List<String> words = new ArrayList<>(args.count());
    for (int i = 1; i <= args.count(); i++) {
      if (args.get(i) instanceof String text) {
        words.add(text);
      } else if (args.get(i) instanceof Double number) {
        words.add(Numbers.format(number));
      } else {
        throw new CommandError("ERR Lua redis lib command arguments must be strings or integers");
      }
    }
    return words;
  }

  private Command admit(List<String> words) {
    Command command = caller.engine().commands.find(words);
    if (command == null) {
      throw new CommandError("ERR Unknown Redis command called from script");
    }
    if (!command.accepts(words.size())) {
      throw new CommandError("ERR Wrong number of args calling Redis command from script");
    }
    if (command.is(Command.Flag.NOSCRIPT)) {
      throw new CommandError("ERR This Redis command is not allowed from script");
    }
    if (readOnly && (command.is(Command.Flag.WRITE) || command.is(Command.Flag.MAY_WRITE))) {
      throw new CommandError("ERR Write commands are not allowed from read-only scripts.");
    }
    hasWritten |= command.is(Command.Flag.WRITE);
    return command;
  }

  private void checkLocal(List<String> touched) {
    for (String key : touched) {
      if (!declaredKeys.contains(key) || emptiedKeys.contains(key)) {
        throw new CommandError(
            "ERR Script attempted to access a non local key in a cluster node: '"
                + key
                + (emptiedKeys.contains(key)
                    ? "' was emptied earlier in the script"
                    : "' is not declared in KEYS"));
      }
    }
  }
}
