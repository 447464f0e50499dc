package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One command as its handler sees it: words to take in order, and the server to act on. */
public final class Request {
  private final Engine engine;
  private final Client client;
  private final Command command;
  private final List<String> words;
  private int at;
  private boolean fromScript;

  public Request(Engine engine, Client client, Command command, List<String> words) {
    this.engine = engine;
    this.client = client;
    this.command = command;
    this.words = words;
    this.at = command.isSubcommand() ? 2 : 1;
  }

  public Engine engine() {
    return engine;
  }

  public Client client() {
    return client;
  }

  public String name() {
    return command.name();
  }

  public Database db() {
    return engine.database(client.database);
  }

  public long nowMillis() {
    return engine.clock.millis();
  }

  public int remaining() {
    return words.size() - at;
  }

  public boolean hasMore() {
    return remaining() > 0;
  }

  public String next() {
    String word = peek();
    at++;
    return word;
  }

  public String peek() {
    if (!hasMore()) {
      throw CommandError.syntax();
    }
    return words.get(at);
  }

  public List<String> words() {
    return words;
  }

  public String nameAsSent() {
    return words.get(0);
  }

  public CommandError subcommandSyntax() {
    return new CommandError(
        "ERR unknown subcommand or wrong number of arguments for '"
            + words.get(1)
            + "'. Try "
            + words.get(0).toUpperCase(Locale.ROOT)
            + " HELP.");
  }

  /** Takes words for as long as they are among these options. */
  public Set<String> acceptAny(List<String> options) {
    Set<String> found = new HashSet<>();
    while (hasMore() && options.contains(peek().toUpperCase(Locale.ROOT))) {
      found.add(option());
    }
    return found;
  }

  /** The next word in upper case. */
  public String option() {
    return next().toUpperCase(Locale.ROOT);
  }

  /** Takes the next word if it is this option. */
  public boolean accept(String option) {
    boolean found = hasMore() && words.get(at).equalsIgnoreCase(option);
    at += found ? 1 : 0;
    return found;
  }

  /** Takes one of two options, and returns whether it was the first. */
  public boolean either(String first, String second) {
    boolean isFirst = accept(first);
    if (!isFirst && !accept(second)) {
      throw CommandError.syntax();
    }
    return isFirst;
  }

  public long nextLong() {
    return Numbers.parseLong(next());
  }

  /** Takes an integer of at least {@code least}; anything else gets {@code error}. */
  public long nextAtLeast(long least, String error) {
    long value = Numbers.parseLong(next(), error);
    if (value < least) {
      throw new CommandError(error);
    }
    return value;
  }

  /** Takes an integer whose sign gives a direction. */
  public long nextNegatable() {
    long value = nextLong();
    if (value == Long.MIN_VALUE) {
      throw new CommandError(
          "ERR value is out of range, value must between -9223372036854775807 and"
              + " 9223372036854775807");
    }
    return value;
  }

  /** Takes a count that must be the last word. */
  public long lastCount() {
    if (remaining() > 1) {
      throw CommandError.syntax();
    }
    return nextCount();
  }

  public long nextCount() {
    return nextAtLeast(0, "ERR value is out of range, must be positive");
  }

  /** Takes a count and then that many keys. */
  public List<String> countedKeys() {
    return take(nextAtLeast(1, "ERR numkeys should be greater than 0"));
  }

  public List<String> take(long count) {
    if (count > remaining()) {
      throw CommandError.syntax();
    }
    at += (int) count;
    return words.subList(at - (int) count, at);
  }

  public List<String> rest() {
    return take(remaining());
  }

  /** Refuses words that the command has no use for. */
  public void end() {
    if (hasMore()) {
      throw CommandError.syntax();
    }
  }

  /** Refuses, as a wrong count of arguments, words that do not come in pairs. */
  public void expectPairs() {
    if (remaining() % 2 != 0) {
      throw CommandError.arity(name());
    }
  }

  public void expectAtMost(int count) {
    if (remaining() > count) {
      throw CommandError.arity(name());
    }
  }

  Request again() {
    return new Request(engine, client, command, words);
  }

  List<String> keys() {
    return command.keys().in(words);
  }

  Object run() {
    Statistics.Usage usage = engine.statistics.of(command);
    // Reading the time costs as much as a small command, so a busy command is sampled.
    boolean timed = usage.calls < 1000 || usage.calls % 16 == 0;
    long start = timed ? System.nanoTime() : 0;
    if (command.is(Command.Flag.READONLY) && engine.config.events().contains("m")) {
      keys().stream()
          .filter(key -> !db().contains(key))
          .forEach(key -> engine.announce(client.database, 'm', "keymiss", key));
    }
    Object reply = runUncounted();
    usage.calls++;
    usage.nanos += timed ? (System.nanoTime() - start) * (usage.calls > 1000 ? 16 : 1) : 0;
    if (reply instanceof CommandError error) {
      usage.failed++;
      engine.statistics.count(error);
    }
    return reply;
  }

  Object runUncounted() {
    try {
      return command.handler().apply(this);
    } catch (CommandError error) {
      return error;
    }
  }

  public boolean isFromScript() {
    return fromScript;
  }

  public Object runFromScript() {
    fromScript = true;
    return runWithoutWaiting();
  }

  /** Runs where nothing may block: in a transaction or a script. An error is returned. */
  public Object runWithoutWaiting() {
    Object reply = run();
    return reply instanceof Blocking.Wait wait ? wait.replyInTransaction() : reply;
  }
}
