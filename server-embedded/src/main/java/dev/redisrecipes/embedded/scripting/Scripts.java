package dev.redisrecipes.embedded.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.lua.Lua;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaFunction;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.Values;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The script cache and the interpreter that its scripts share. */
public final class Scripts {
  private static final String CHUNK = "user_script";

  private final Lua lua = new Lua(Scripts::stopIfInterrupted);
  private final Map<String, LuaFunction> compiled = new HashMap<>();
  private @Nullable ScriptRun running;

  public Scripts() {
    LuaTable unknownGlobals =
        new LuaTable().define("__index", args -> requireNonNull(running).global(args.text(2)));
    lua.globals()
        .set("redis", RedisLibrary.create(() -> requireNonNull(running)))
        .set("struct", StructLibrary.create())
        .set("bit", BitLibrary.create())
        .set("cjson", JsonLibrary.create())
        .set("cmsgpack", MessagePackLibrary.create());
    lua.globals().setMetatable(unknownGlobals);
    lua.freeze();
  }

  /** Compiles a script unless it is known, and returns its digest. */
  public String load(String source) {
    String sha = sha1(source);
    try {
      compiled.computeIfAbsent(sha, ignored -> lua.compile(source, CHUNK));
    } catch (LuaError error) {
      throw new CommandError("ERR Error compiling script (new function): " + error.getMessage());
    }
    return sha;
  }

  public boolean contains(String sha) {
    return compiled.containsKey(sha.toLowerCase(Locale.ROOT));
  }

  public Object run(
      String sha, Request caller, List<String> keys, List<String> arguments, boolean readOnly) {
    LuaFunction script = compiled.get(sha.toLowerCase(Locale.ROOT));
    if (script == null) {
      throw new CommandError("NOSCRIPT No matching script. Please use EVAL.");
    }
    int database = caller.client().database;
    running = new ScriptRun(caller, keys, arguments, readOnly);
    try {
      return Conversions.toReply(Values.first(lua.run(script)));
    } catch (LuaError error) {
      String text =
          error.value() instanceof LuaTable table && table.get("err") instanceof String message
              ? message
              : "ERR " + error.getMessage();
      throw new CommandError(text + " script: " + sha + ", on @" + lua.errorPosition() + ".");
    } finally {
      running = null;
      caller.client().database = database;
    }
  }

  static String sha1(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-1").digest(text.getBytes(ISO_8859_1)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-1", e);
    }
  }

  /** Lets the server close under a script that never ends. No {@code pcall} can catch this. */
  private static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CommandError("ERR Script stopped because the server is closing");
    }
  }
}
