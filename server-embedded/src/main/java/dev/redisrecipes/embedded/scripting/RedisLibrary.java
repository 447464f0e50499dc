package dev.redisrecipes.embedded.scripting;

import static java.util.Objects.requireNonNullElse;

import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.Values;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The {@code redis} table. */
final class RedisLibrary {
  private RedisLibrary() {}

  /** The part that a library may use while it loads. */
  static LuaTable withoutCommands() {
    LuaTable library = new LuaTable().defineMany("log", RedisLibrary::log);
    library
        .set("LOG_DEBUG", 0.0)
        .set("LOG_VERBOSE", 1.0)
        .set("LOG_NOTICE", 2.0)
        .set("LOG_WARNING", 3.0);
    return library.set("REDIS_VERSION", Engine.VERSION).set("REDIS_VERSION_NUM", (double) 0x070200);
  }

  static LuaTable create(Supplier<ScriptRun> running) {
    LuaTable library = withoutCommands();
    library.define("call", args -> call(running.get(), args, true));
    library.define("pcall", args -> call(running.get(), args, false));
    library.define(
        "sha1hex",
        args -> {
          raiseIf(args.count() != 1, "wrong number of arguments");
          return Scripts.sha1(requireNonNullElse(Values.toText(args.get(1)), ""));
        });
    library.define("status_reply", args -> single(args, "ok", text -> text));
    library.define("error_reply", args -> single(args, "err", RedisLibrary::withCode));
    library.defineMany(
        "setresp",
        args -> {
          raiseIf(args.count() != 1, "redis.setresp() requires one argument.");
          raiseIf(args.integer(1) != 2 && args.integer(1) != 3, "RESP version must be 2 or 3.");
          running.get().resp3 = args.integer(1) == 3;
          return Values.of();
        });
    library.define(
        "acl_check_cmd",
        args -> {
          raiseIf(
              args.count() == 0, "Please specify at least one argument for this redis lib call");
          raiseIf(
              running
                      .get()
                      .caller()
                      .engine()
                      .commands
                      .find(Arrays.stream(args.from(1)).map(Values::display).toList())
                  == null,
              "Invalid command passed to redis.acl_check_cmd()");
          return true;
        });
    // There is no replica, no log on disk and no debugger for these to act on.
    library
        .define("replicate_commands", args -> true)
        .define("breakpoint", args -> false)
        .defineMany("debug", args -> Values.of());
    library.defineMany(
        "set_repl",
        args -> {
          raiseIf(args.count() != 1, "redis.set_repl() requires one argument.");
          raiseIf(
              (args.integer(1) & ~3) != 0,
              "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
          return Values.of();
        });
    return library
        .set("REPL_NONE", 0.0)
        .set("REPL_AOF", 1.0)
        .set("REPL_SLAVE", 2.0)
        .set("REPL_REPLICA", 2.0)
        .set("REPL_ALL", 3.0);
  }

  private static Object call(ScriptRun run, Arguments args, boolean raises) {
    Object reply = run.call(args);
    Object value = Conversions.toLua(reply, run.resp3);
    if (raises && reply instanceof CommandError) {
      throw LuaError.of(value);
    }
    return value;
  }

  private static Object single(Arguments args, String field, UnaryOperator<String> shape) {
    return args.count() == 1 && args.get(1) instanceof String text
        ? new LuaTable().set(field, shape.apply(text))
        : new LuaTable().set("err", "ERR wrong number or type of arguments");
  }

  private static String withCode(String message) {
    String text = message.startsWith("-") ? message.substring(1) : message;
    return text.contains(" ") ? text : "ERR " + text;
  }

  private static Object[] log(Arguments args) {
    raiseIf(args.count() < 2, "redis.log() requires two arguments or more.");
    raiseIf(Values.toNumber(args.get(1)) == null, "First argument must be a number (log level).");
    raiseIf(args.integer(1) < 0 || args.integer(1) > 3, "Invalid debug level.");
    System.getLogger("dev.redisrecipes.embedded.script")
        .log(
            args.integer(1) < 3 ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
            Arrays.stream(args.from(2)).map(Values::display).collect(Collectors.joining(" ")));
    return Values.of();
  }

  private static void raiseIf(boolean wrong, String why) {
    if (wrong) {
      throw LuaError.of(new LuaTable().set("err", "ERR " + why));
    }
  }
}
