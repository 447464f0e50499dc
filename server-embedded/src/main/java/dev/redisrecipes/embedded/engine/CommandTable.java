package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every command, with its arity, flags and keys. */
public final class CommandTable {
  private final Map<String, Command> commands = new LinkedHashMap<>();
  private final Set<String> parents = new HashSet<>();

  public void read(String name, int arity, Keys keys, Function<Request, Object> handler) {
    add(name, arity, keys, handler, Flag.READONLY);
  }

  public void write(String name, int arity, Keys keys, Function<Request, Object> handler) {
    add(name, arity, keys, handler, Flag.WRITE);
  }

  public void blocking(String name, int arity, Keys keys, Function<Request, Object> handler) {
    add(name, arity, keys, handler, Flag.WRITE, Flag.BLOCKING);
  }

  public void keyless(String name, int arity, Function<Request, Object> handler, Flag... flags) {
    add(name, arity, Keys.NONE, handler, flags);
  }

  public void add(
      String name, int arity, Keys keys, Function<Request, Object> handler, Flag... flags) {
    Set<Flag> flagSet = EnumSet.noneOf(Flag.class);
    Collections.addAll(flagSet, flags);
    commands.put(name, new Command(name, arity, flagSet, keys, handler));
    if (name.contains("|")) {
      parents.add(name.substring(0, name.indexOf('|')));
    }
  }

  public Collection<Command> all() {
    return commands.values();
  }

  public @Nullable Command named(String name) {
    return commands.get(name.toLowerCase(Locale.ROOT));
  }

  /** The command that the words name, whatever their count. */
  public @Nullable Command find(List<String> words) {
    String name = words.get(0).toLowerCase(Locale.ROOT);
    if (name.contains("|")) {
      return null;
    }
    return words.size() > 1 && parents.contains(name)
        ? named(name + "|" + words.get(1))
        : commands.get(name);
  }

  /** The command that can run these words; otherwise throws Redis's error. */
  public Command resolve(List<String> words) {
    Command command = find(words);
    if (command == null) {
      throw unknown(words);
    }
    if (!command.accepts(words.size())) {
      throw CommandError.arity(command.name());
    }
    return command;
  }

  private CommandError unknown(List<String> words) {
    String name = words.get(0).toLowerCase(Locale.ROOT);
    if (parents.contains(name)) {
      return words.size() == 1
          ? CommandError.arity(name)
          : new CommandError(
              "ERR unknown subcommand '"
                  + cut(words.get(1), 128)
                  + "'. Try "
                  + name.toUpperCase(Locale.ROOT)
                  + " HELP.");
    }
    StringBuilder shown = new StringBuilder();
    for (int i = 1; i < words.size() && shown.length() < 128; i++) {
      String word = cut(words.get(i), 128 - shown.length());
      shown.append('\'').append(word).append("' ");
    }
    return new CommandError(
        "ERR unknown command '" + cut(words.get(0), 128) + "', with args beginning with: " + shown);
  }

  private static String cut(String word, int length) {
    return word.substring(0, Math.min(word.length(), length));
  }
}
