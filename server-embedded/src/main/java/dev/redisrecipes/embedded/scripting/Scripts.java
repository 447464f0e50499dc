package dev.redisrecipes.embedded.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaFunction;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The scripts that a server has compiled. */
public final class Scripts {
  /** A script with no shebang has no flags at all, which differs from an empty list. */
  private record Compiled(LuaFunction program, @Nullable List<String> flags) {}

  final Sandbox sandbox;
  private final Map<String, Compiled> bySha = new HashMap<>();
  private final Map<String, String> shaBySource = new HashMap<>();

  private Scripts(Engine engine) {
    sandbox = new Sandbox(engine, false);
  }

  public static Scripts of(Engine engine) {
    return engine.extension(Scripts.class, () -> new Scripts(engine));
  }

  public static void flush(Engine engine) {
    engine.dropExtension(Scripts.class);
  }

  public static CommandError unknown() {
    return new CommandError("NOSCRIPT No matching script. Please use EVAL.");
  }

  /** Compiles a script unless it is known, and returns its digest. */
  public String load(String source) {
    String sha = shaBySource.get(source);
    if (sha == null) {
      sha = sha1(source);
      bySha.put(sha, compile(source));
      shaBySource.put(source, sha);
    }
    return sha;
  }

  public boolean contains(String sha) {
    return bySha.containsKey(sha.toLowerCase(Locale.ROOT));
  }

  public Object run(
      String sha, Request caller, List<String> keys, List<String> arguments, boolean readOnly) {
    Compiled script =
        bySha.containsKey(sha) ? bySha.get(sha) : bySha.get(sha.toLowerCase(Locale.ROOT));
    if (script == null) {
      throw unknown();
    }
    return sandbox.execute(
        sha, script.program(), new ScriptRun(caller, keys, arguments, script.flags(), readOnly));
  }

  static String sha1(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-1").digest(text.getBytes(ISO_8859_1)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-1", e);
    }
  }

  private Compiled compile(String source) {
    Shebang shebang =
        source.startsWith("#!") ? Shebang.parse(source, "ERR Invalid script shebang") : null;
    List<String> flags = shebang == null ? null : flags(shebang);
    try {
      return new Compiled(
          sandbox.lua.compile(shebang == null ? source : shebang.body(), "user_script"), flags);
    } catch (LuaError error) {
      throw new CommandError("ERR Error compiling script (new function): " + error.getMessage());
    }
  }

  private static List<String> flags(Shebang shebang) {
    if (!shebang.engine().equals("lua")) {
      throw new CommandError("ERR Unexpected engine in script shebang: #!" + shebang.engine());
    }
    List<String> flags = new ArrayList<>();
    for (String option : shebang.options()) {
      if (!option.startsWith("flags=")) {
        throw new CommandError("ERR Unknown lua shebang option: " + option);
      }
      for (String flag :
          option.equals("flags=")
              ? new String[0]
              : option.substring("flags=".length()).split(",", -1)) {
        if (!Shebang.FLAGS.contains(flag)) {
          throw new CommandError("ERR Unexpected flag in script shebang: " + flag);
        }
        flags.add(flag);
      }
    }
    return flags;
  }
}
