package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One atomic operation, in a {@code .lua} resource beside its recipe.
 *
 * <p>A line {@code -- include: name} stands for another resource of that package, and {@code --
 * include: core/name} for one of this package, such as {@code core/clock}. Each is included once.
 */
public final class Script {
  private static final Pattern INCLUDE = Pattern.compile("-- include: (core/)?([\\w/-]+)\\s*");

  private final String name;
  private final Effect effect;
  private final byte[] source;
  private final byte[] sha;

  @SuppressWarnings("deprecation") // SHA-1 is Redis's choice, and guards nothing.
  private Script(String name, Effect effect, String source) {
    this.name = name;
    this.effect = effect;
    this.source = source.getBytes(UTF_8);
    this.sha = Hashing.sha1().hashBytes(this.source).toString().getBytes(US_ASCII);
  }

  /** Reads {@code name.lua} from the package of {@code owner}. Keep the result in a constant. */
  public static Script load(Class<?> owner, String name, Effect effect) {
    Set<String> included = new HashSet<>();
    String prelude = effect.hasDeadline() ? expand(Script.class, "deadline", included) : "";
    String body = expand(owner, name, included);
    String source =
        switch (effect) {
          case CONFIRMED_IN_TIME -> prelude + "if now > deadline then return late() end\n" + body;
          case ONCE ->
              prelude
                  + expand(Script.class, "once", included)
                  + "return once(function()\n"
                  + body
                  + "end)\n";
          default -> body;
        };
    return new Script(name, effect, source);
  }

  /** Begins a call with every key that the script may touch. They must share a slot. */
  public Call call(Key... keys) {
    return call(Arrays.asList(keys));
  }

  /** See {@link #call(Key...)}. */
  public Call call(List<Key> keys) {
    checkArgument(!keys.isEmpty(), "A script declares at least one key");
    Call call = new Call(name, effect, this);
    keys.forEach(call::key);
    return call;
  }

  byte[] source() {
    return source;
  }

  byte[] sha() {
    return sha;
  }

  private static String expand(Class<?> owner, String name, Set<String> included) {
    if (!included.add(owner.getPackageName() + "/" + name)) {
      return "";
    }
    StringBuilder source = new StringBuilder();
    for (String line : read(owner, name + ".lua")) {
      Matcher include = INCLUDE.matcher(line);
      source.append(
          include.matches()
              ? expand(include.group(1) == null ? owner : Script.class, include.group(2), included)
              : line + "\n");
    }
    return source.toString();
  }

  private static List<String> read(Class<?> owner, String file) {
    try {
      return Resources.readLines(Resources.getResource(owner, file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file, e);
    }
  }
}
