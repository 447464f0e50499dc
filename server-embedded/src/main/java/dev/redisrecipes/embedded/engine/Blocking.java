package dev.redisrecipes.embedded.engine;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The clients that wait in a blocking command, who are served in order of arrival. */
public final class Blocking {
  /** What a command returns when it has to wait. It runs again whenever one of the keys changes. */
  public record Wait(
      List<String> keys, long timeoutMillis, Object replyOnTimeout, Object replyInTransaction) {}

  private record Waiter(Request request, Wait terms, long deadline) {}

  private final Map<Client, Waiter> waiters = new HashMap<>();
  private final NavigableSet<Waiter> soonestFirst =
      new TreeSet<>(
          Comparator.comparingLong(Waiter::deadline)
              .thenComparingLong(waiter -> waiter.request().client().id));
  private final Index<DatabaseKey> waitingOn = new Index<>();
  private final Deque<DatabaseKey> changed = new ArrayDeque<>();

  public boolean isBlocked(Client client) {
    return waiters.containsKey(client);
  }

  public int count() {
    return waiters.size();
  }

  void block(Request request, Wait wait) {
    Client client = request.client();
    long deadline =
        wait.timeoutMillis() == 0
            ? Long.MAX_VALUE
            : request.nowMillis() + Math.min(wait.timeoutMillis(), Long.MAX_VALUE / 2);
    Waiter waiter = new Waiter(request, wait, deadline);
    waiters.put(client, waiter);
    soonestFirst.add(waiter);
    wait.keys().forEach(key -> waitingOn.add(new DatabaseKey(client.database, key), client));
  }

  void keyChanged(DatabaseKey key) {
    if (!waitingOn.clientsOf(key).isEmpty()) {
      changed.add(key);
    }
  }

  void serveChanged() {
    for (DatabaseKey key = changed.poll(); key != null; key = changed.poll()) {
      for (Client client : List.copyOf(waitingOn.clientsOf(key))) {
        Request request = requireNonNull(waiters.get(client)).request();
        if (!request.db().contains(key.key())) {
          break;
        }
        Object reply = request.again().run();
        boolean otherType =
            reply instanceof CommandError error && error.text().startsWith("WRONGTYPE");
        if (!(reply instanceof Wait) && !otherType) {
          answer(client, reply);
        }
      }
    }
  }

  /** Answers those whose time is up, and returns the next deadline. */
  long timeOut(long nowMillis) {
    while (!soonestFirst.isEmpty() && soonestFirst.first().deadline() <= nowMillis) {
      Waiter waiter = soonestFirst.first();
      answer(waiter.request().client(), waiter.terms().replyOnTimeout());
    }
    return soonestFirst.isEmpty() ? Long.MAX_VALUE : soonestFirst.first().deadline();
  }

  void forget(Client client) {
    Waiter waiter = waiters.remove(client);
    if (waiter != null) {
      soonestFirst.remove(waiter);
      waitingOn.removeAll(client);
    }
  }

  private void answer(Client client, Object reply) {
    forget(client);
    client.send(reply);
  }
}
