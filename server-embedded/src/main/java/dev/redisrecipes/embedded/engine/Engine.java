package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.data.Clock;
import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The whole state of a server, and the checks that come before any command. One thread uses it. */
public final class Engine {
  public static final String VERSION = "7.2.0";
  public static final int DATABASES = 16;

  public final Settings settings;
  public final CommandTable commands = new CommandTable();
  public final Clock clock = new Clock();
  public final Blocking blocking = new Blocking();
  public final Transactions transactions = new Transactions();
  public final PubSub pubSub = new PubSub();
  public final Set<Client> clients = new LinkedHashSet<>();

  private final Database[] databases = new Database[DATABASES];
  private long commandsProcessed;

  public Engine(Settings settings) {
    this.settings = settings;
    Arrays.setAll(
        databases, number -> new Database(clock, key -> keyChanged(new DatabaseKey(number, key))));
  }

  public Database database(int number) {
    return databases[number];
  }

  public long commandsProcessed() {
    return commandsProcessed;
  }

  public void flushAll() {
    Arrays.stream(databases).forEach(Database::clear);
  }

  /** Runs a request and sends its reply, unless it has to wait. */
  public void serve(Client client, List<String> words) {
    tick();
    commandsProcessed++;
    Command command;
    try {
      command = admit(client, words);
    } catch (CommandError refusal) {
      transactions.refused(client);
      client.send(refusal);
      return;
    }
    Request request = new Request(this, client, command, words);
    if (transactions.isOpen(client) && !command.is(Flag.NOT_QUEUED)) {
      transactions.enqueue(request);
      client.send(new Reply.Status("QUEUED"));
      return;
    }
    Object reply = request.run();
    if (reply instanceof Blocking.Wait wait) {
      blocking.block(request, wait);
    } else {
      client.send(reply);
    }
    blocking.serveChanged();
  }

  /** Runs a command for no client, and ignores its reply. */
  public void runUnasked(String... words) {
    Client nobody =
        new Client(0, "") {
          @Override
          public void send(Object reply) {}

          @Override
          public void hangUp() {}
        };
    nobody.authenticated = true;
    serve(nobody, List.of(words));
  }

  /** Reads the clock and does what has come due. Returns when more will, in epoch milliseconds. */
  public long tick() {
    clock.tick();
    long next = blocking.timeOut(clock.millis());
    for (Database database : databases) {
      next = Math.min(next, database.expireDue());
    }
    return next;
  }

  /** Ends a client's transaction, subscriptions and wait. */
  public void reset(Client client) {
    transactions.discard(client);
    pubSub.forget(client);
    blocking.forget(client);
  }

  public boolean letsIn(Client client) {
    return client.authenticated || settings.password().isEmpty();
  }

  public boolean onlyListens(Client client) {
    return !client.resp3 && pubSub.subscriptions(client) > 0;
  }

  private Command admit(Client client, List<String> words) {
    Command command = commands.resolve(words);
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
    return command;
  }

  private void keyChanged(DatabaseKey key) {
    transactions.keyChanged(key);
    blocking.keyChanged(key);
  }
}
