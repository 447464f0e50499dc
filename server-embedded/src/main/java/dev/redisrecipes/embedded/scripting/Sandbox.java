package dev.redisrecipes.embedded.scripting;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.lua.Lua;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaFunction;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.Values;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An interpreter with Redis's libraries, which stops a program that is killed or would exhaust the
 * heap.
 */
public final class Sandbox {
  private static final long LOAD_LIMIT_NANOS = MILLISECONDS.toNanos(500);

  final Lua lua = new Lua(this::supervise);
  private final Engine engine;
  private final boolean forFunctions;
  private final String killCommand;
  private @Nullable ScriptRun running;

  /** While a library loads, the only {@code redis} table that it sees. */
  private @Nullable LuaTable loading;

  private long startedAt;
  private boolean killed;

  Sandbox(Engine engine, boolean forFunctions) {
    this.engine = engine;
    this.forFunctions = forFunctions;
    this.killCommand = forFunctions ? "FUNCTION KILL" : "SCRIPT KILL";
    LuaTable redis = RedisLibrary.create(this::run);
    redis.freeze();
    lua.globals()
        .set("struct", StructLibrary.create())
        .set("cmsgpack", MessagePackLibrary.create())
        .set("bit", BitLibrary.create())
        .set("cjson", JsonLibrary.create());
    // Redis's pcall gives the text of an error reply, in place of its table.
    LuaFunction pcall = (LuaFunction) lua.globals().get("pcall");
    lua.globals()
        .set(
            "pcall",
            (LuaFunction)
                args -> {
                  Object[] results = pcall.call(args);
                  return results[0].equals(false)
                          && results[1] instanceof LuaTable error
                          && error.get("err") instanceof String text
                      ? Values.of(false, text)
                      : results;
                });
    lua.globals()
        .setMetatable(
            new LuaTable()
                .set(
                    "__index",
                    (LuaFunction) args -> Values.of(global(String.valueOf(args[1]), redis))));
    lua.freeze();
  }

  /** {@code SCRIPT KILL} or {@code FUNCTION KILL}. */
  public static Object kill(Engine engine, boolean function) {
    Sandbox sandbox = busyOne(engine);
    if (sandbox == null) {
      throw new CommandError("NOTBUSY No scripts in execution right now.");
    }
    if (sandbox.run().hasWritten()) {
      throw new CommandError(
          "UNKILLABLE Sorry the script already executed write commands against the dataset. You can"
              + " either wait the script termination or kill the server in a hard way using the"
              + " SHUTDOWN NOSAVE command.");
    }
    if (sandbox.forFunctions != function) {
      throw requireNonNull(engine.busy);
    }
    sandbox.killed = true;
    return Reply.OK;
  }

  public static Object describeRunningFunction(Engine engine) {
    Sandbox sandbox = busyOne(engine);
    if (sandbox == null) {
      return Reply.NIL;
    }
    if (!sandbox.forFunctions) {
      throw requireNonNull(engine.busy);
    }
    List<String> words = sandbox.run().caller().words();
    return new Reply.Mapping(
        List.of(
            "name",
            words.get(1),
            "command",
            words,
            "duration_ms",
            NANOSECONDS.toMillis(System.nanoTime() - sandbox.startedAt)));
  }

  private static @Nullable Sandbox busyOne(Engine engine) {
    return Stream.of(Scripts.of(engine).sandbox, Functions.of(engine).sandbox)
        .filter(sandbox -> sandbox.running != null)
        .findAny()
        .orElse(null);
  }

  /** Runs a script or a function, which errors call by this name. */
  Object execute(String name, LuaFunction program, ScriptRun run, Object... arguments) {
    Client client = run.caller().client();
    int database = client.database;
    running = run;
    startedAt = System.nanoTime();
    killed = false;
    try {
      return Conversions.toReply(Values.first(lua.run(program, arguments)), run.resp3);
    } catch (LuaError error) {
      String text = "ERR " + error.getMessage();
      if (error.value() instanceof LuaTable table) {
        text = table.get("err") instanceof String message ? message : "ERR unknown error";
      }
      throw new CommandError(text + " script: " + name + ", on @" + lua.errorPosition() + ".");
    } finally {
      running = null;
      engine.busy = null;
      client.database = database;
    }
  }

  /** Runs a library's code, which may only register functions. */
  void load(LuaFunction code, LuaTable redis) {
    loading = redis;
    startedAt = System.nanoTime();
    try {
      lua.run(code);
    } finally {
      loading = null;
    }
  }

  private ScriptRun run() {
    if (running == null) {
      throw new LuaError("Redis commands cannot be called while a library loads");
    }
    return running;
  }

  private Object global(String name, LuaTable redis) {
    if (name.equals("redis")) {
      return loading != null ? loading : redis;
    }
    if (!forFunctions && (name.equals("KEYS") || name.equals("ARGV"))) {
      return name.equals("KEYS") ? run().keys : run().arguments;
    }
    throw new LuaError("Script attempted to access nonexistent global variable '" + name + "'");
  }

  private void supervise() {
    long elapsed = System.nanoTime() - startedAt;
    if (loading != null && elapsed > LOAD_LIMIT_NANOS) {
      throw LuaError.fatal("FUNCTION LOAD timeout");
    }
    if (isHeapNearlyFull()) {
      throw LuaError.fatal(
          "Script stopped because it would exhaust the memory of the embedded server's JVM");
    }
    if (running != null && elapsed > MILLISECONDS.toNanos(1)) {
      long threshold = engine.config.number("busy-reply-threshold");
      if (threshold > 0 && NANOSECONDS.toMillis(elapsed) >= threshold) {
        engine.busy =
            new CommandError(
                "BUSY Redis is busy running a script. You can only call "
                    + killCommand
                    + " or SHUTDOWN NOSAVE.");
        engine.network.serveWhileBusy();
      }
    }
    if (killed) {
      throw LuaError.fatal("Script killed by user with " + killCommand + "...");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw LuaError.fatal("Script stopped because the server is closing");
    }
  }

  private static boolean isHeapNearlyFull() {
    if (usedShareOfHeap() < 0.85) {
      return false;
    }
    System.gc();
    return usedShareOfHeap() > 0.7;
  }

  private static double usedShareOfHeap() {
    Runtime jvm = Runtime.getRuntime();
    return (double) (jvm.totalMemory() - jvm.freeMemory()) / jvm.maxMemory();
  }
}
