package dev.redisrecipes.embedded.scripting;

import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.Values;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.function.Supplier;

/** The {@code redis} table. */
final class RedisLibrary {
  private RedisLibrary() {}

  static LuaTable create(Supplier<ScriptRun> running) {
    LuaTable library = new LuaTable();
    library.define(
        "call",
        args -> {
          Object reply = running.get().call(args);
          if (reply instanceof CommandError) {
            throw LuaError.of(Conversions.toLua(reply));
          }
          return Conversions.toLua(reply);
        });
    library.define("pcall", args -> Conversions.toLua(running.get().call(args)));
    library.define("sha1hex", args -> Scripts.sha1(args.text(1)));
    library.define("status_reply", args -> new LuaTable().set("ok", args.text(1)));
    library.define("error_reply", args -> new LuaTable().set("err", withCode(args.text(1))));
    library.define("replicate_commands", args -> true);
    library.defineMany(
        "log",
        args -> {
          System.getLogger("dev.redisrecipes.embedded.script")
              .log(
                  args.integer(1) < 3 ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
                  args.text(2));
          return Values.of();
        });
    library
        .set("LOG_DEBUG", 0.0)
        .set("LOG_VERBOSE", 1.0)
        .set("LOG_NOTICE", 2.0)
        .set("LOG_WARNING", 3.0);
    return library.set("REDIS_VERSION", Engine.VERSION).set("REDIS_VERSION_NUM", (double) 0x070200);
  }

  private static String withCode(String message) {
    String text = message.startsWith("-") ? message.substring(1) : message;
    return text.contains(" ") ? text : "ERR " + text;
  }
}
