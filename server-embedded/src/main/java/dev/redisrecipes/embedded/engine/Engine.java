package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.data.Clock;
import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.Thresholds;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole state of a server, and the checks that come before any command. One thread uses it. */
public final class Engine implements Database.Host {
  public static final String VERSION = "7.2.0";
  public static final int DATABASES = 16;

  /** What commands need of the code that owns the sockets. */
  public interface Network {
    /** Serves other clients in the middle of a script that has run for too long. */
    void serveWhileBusy();

    void shutDown();
  }

  public final Settings settings;
  public final Config config;
  public final CommandTable commands;
  public final Network network;
  public final Clock clock = new Clock();
  public final Statistics statistics = new Statistics();
  public final Blocking blocking = new Blocking();
  public final Transactions transactions = new Transactions();
  public final PubSub pubSub = new PubSub();
  public final Set<Client> clients = new LinkedHashSet<>();
  public final long startedAt;

  /** While a script runs over its time, what every other command is told. */
  public @Nullable CommandError busy;

  private final Database[] databases = new Database[DATABASES];
  private final Map<Class<?>, Object> extensions = new HashMap<>();
  private long nextDue = Long.MAX_VALUE;
  private long pausedUntil;
  private boolean pausesReads;

  public Engine(Settings settings, CommandTable commands, Network network) {
    this.settings = settings;
    this.config = new Config(settings);
    this.commands = commands;
    this.network = network;
    for (int number = 0; number < DATABASES; number++) {
      databases[number] = new Database(number, clock, this);
    }
    clock.tick();
    startedAt = clock.millis();
  }

  public Database database(int number) {
    return databases[number];
  }

  /** State that a family of commands keeps for this server, made at first use. */
  public <T> T extension(Class<T> type, Supplier<T> create) {
    if (!extensions.containsKey(type)) {
      extensions.put(type, create.get());
    }
    return type.cast(extensions.get(type));
  }

  public void dropExtension(Class<?> type) {
    extensions.remove(type);
  }

  public void flush(int number) {
    changeWhole(List.of(number), databases[number]::clear);
  }

  public void flushAll() {
    IntStream.range(0, DATABASES).forEach(this::flush);
  }

  public void swap(int first, int second) {
    changeWhole(List.of(first, second), () -> databases[first].swapWith(databases[second]));
  }

  /** Holds back writes, or all commands, until a time; 0 ends the pause. */
  public void pause(long untilMillis, boolean reads) {
    pausesReads = reads || (pausesReads && pausedUntil > clock.millis());
    pausedUntil = untilMillis == 0 ? 0 : Math.max(pausedUntil, untilMillis);
  }

  /** Whether {@code CLIENT PAUSE} holds this request back. */
  public boolean isPaused(List<String> words) {
    if (pausedUntil <= clock.millis()) {
      return false;
    }
    Command command = commands.find(words);
    return command != null && (pausesReads || command.is(Flag.WRITE) || command.is(Flag.MAY_WRITE));
  }

  /** Runs a request and sends its reply, unless it has to wait. */
  public void serve(Client client, List<String> words) {
    Command command = commands.find(words);
    client.lastActiveAt = clock.millis();
    try {
      command = admit(client, words, command);
    } catch (CommandError refusal) {
      refuse(client, command, refusal);
      return;
    }
    client.lastCommand = command.name();
    Request request = new Request(this, client, command, words);
    if (transactions.isOpen(client) && !command.is(Flag.NOT_QUEUED)) {
      transactions.enqueue(request);
      client.reply(new Reply.Status("QUEUED"));
      return;
    }
    Object reply = request.run();
    if (reply instanceof Blocking.Wait wait) {
      expiresAt(blocking.block(request, wait));
    } else {
      client.reply(reply);
    }
    if (busy == null) {
      blocking.serveChanged();
    }
  }

  /** Reads the clock and does what has come due. Returns when more will, in epoch milliseconds. */
  public long tick() {
    if (busy != null) {
      return nextDue;
    }
    clock.tick();
    if (nextDue <= clock.millis()) {
      nextDue = blocking.timeOut(clock.millis());
      for (Database database : databases) {
        expiresAt(database.expireDue());
      }
      blocking.serveChanged();
    }
    return pausedUntil > clock.millis() ? Math.min(nextDue, pausedUntil) : nextDue;
  }

  /** Ends a client's transaction, subscriptions and wait. */
  public void reset(Client client) {
    transactions.discard(client);
    pubSub.forget(client);
    blocking.forget(client);
  }

  public boolean letsIn(Client client) {
    return client.authenticated || config.password().isEmpty();
  }

  public boolean onlyListens(Client client) {
    return !client.resp3 && pubSub.isSubscribed(client);
  }

  @Override
  public Thresholds thresholds() {
    return config.thresholds();
  }

  @Override
  public void changed(int database, String key) {
    statistics.changes++;
    transactions.keyChanged(database, key);
    blocking.keyChanged(database, key);
  }

  @Override
  public void announce(int database, char eventClass, String event, String key) {
    statistics.expiredKeys += eventClass == 'x' ? 1 : 0;
    String wanted = config.events();
    if (wanted.indexOf(eventClass) < 0) {
      return;
    }
    if (wanted.contains("K")) {
      pubSub.publish("__keyspace@" + database + "__:" + key, event);
    }
    if (wanted.contains("E")) {
      pubSub.publish("__keyevent@" + database + "__:" + event, key);
    }
  }

  @Override
  public void expiresAt(long millis) {
    nextDue = Math.min(nextDue, millis);
  }

  /** Tells those who watch or wait for a key that exists before or after the change. */
  private void changeWhole(List<Integer> numbers, Runnable change) {
    List<DatabaseKey> followed =
        Stream.concat(transactions.watchedKeys().stream(), blocking.awaitedKeys().stream())
            .filter(key -> numbers.contains(key.database()))
            .toList();
    Runnable tell =
        () ->
            followed.stream()
                .filter(key -> databases[key.database()].contains(key.key()))
                .forEach(key -> changed(key.database(), key.key()));
    tell.run();
    change.run();
    tell.run();
  }

  private Command admit(Client client, List<String> words, @Nullable Command command) {
    if (command == null) {
      throw commands.unknown(words);
    }
    if (!command.accepts(words.size())) {
      throw CommandError.arity(command.name());
    }
    if (!letsIn(client) && !command.is(Flag.NO_AUTH)) {
      throw new CommandError("NOAUTH Authentication required.");
    }
    if (settings.cluster()) {
      HashSlots.requireOne(command.keys().in(words));
    }
    if (onlyListens(client) && !command.is(Flag.WHILE_SUBSCRIBED)) {
      throw new CommandError(
          "ERR Can't execute '"
              + command.name()
              + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in"
              + " this context");
    }
    if (busy != null && !command.is(Flag.ALLOW_BUSY)) {
      throw busy;
    }
    return command;
  }

  private void refuse(Client client, @Nullable Command command, CommandError refusal) {
    CommandError reply = refusal;
    if (command != null) {
      statistics.of(command).rejected++;
    }
    if (command != null && command.name().equals("exec")) {
      transactions.discard(client);
      reply =
          new CommandError(
              "EXECABORT Transaction discarded because of: "
                  + refusal.text().replaceFirst("^ERR ", ""));
    }
    transactions.refused(client);
    statistics.count(reply);
    client.reply(reply);
  }
}
