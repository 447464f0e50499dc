package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Every command, with its arity, flags and keys. All servers of a JVM share it. Linking hundreds of
 * handlers takes longer than the rest of a start, so families are added only as commands are looked
 * for.
 */
public final class CommandTable {
  /** Adds families of commands, one at a time. */
  public interface Source {
    /** Returns false if there was none left. */
    boolean addNextFamily(CommandTable table);
  }

  private final Source source;

  /** By name in lower and in upper case, as clients send them. */
  private final Map<String, Command> commands = new ConcurrentHashMap<>();

  private final Set<String> parents = ConcurrentHashMap.newKeySet();
  private volatile boolean complete;

  public CommandTable(Source source) {
    this.source = source;
  }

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
    Command command = new Command(name, arity, flagSet, keys, handler);
    commands.put(name, command);
    if (name.contains("|")) {
      parents.add(name.substring(0, name.indexOf('|')));
    } else {
      commands.put(name.toUpperCase(Locale.ROOT), command);
    }
  }

  /** In the order of their names. */
  public List<Command> all() {
    while (!complete) {
      addFamily();
    }
    return commands.values().stream()
        .distinct()
        .sorted(Comparator.comparing(Command::name))
        .toList();
  }

  public @Nullable Command named(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    while (!complete && !commands.containsKey(lower)) {
      addFamily();
    }
    return commands.get(lower);
  }

  /** The command that the words name, whatever their count. */
  public @Nullable Command find(List<String> words) {
    Command command = commands.get(words.get(0));
    if (command != null && !command.name().equals("command")) {
      return command.isSubcommand() ? null : command;
    }
    String name = words.get(0).toLowerCase(Locale.ROOT);
    while (!complete && !commands.containsKey(name) && !parents.contains(name)) {
      addFamily();
    }
    if (name.contains("|")) {
      return null;
    }
    return named(
        words.size() > 1 && (parents.contains(name) || name.equals("command"))
            ? name + "|" + words.get(1)
            : name);
  }

  /** Redis's error for words that name no command. */
  CommandError unknown(List<String> words) {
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

  private synchronized void addFamily() {
    complete = complete || !source.addNextFamily(this);
  }

  private static String cut(String word, int length) {
    return word.substring(0, Math.min(word.length(), length));
  }
}
