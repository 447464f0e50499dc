package dev.redisrecipes.embedded.engine;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.data.Value;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The clients that wait in a blocking command, who are served in order of arrival. */
public final class Blocking {
  /**
   * What a command returns when it has to wait.
   *
   * @param retry what to run when one of the keys changes, or null to run the command again if the
   *     key has its type
   */
  public record Wait(
      List<String> keys,
      long timeoutMillis,
      Object replyOnTimeout,
      Object replyInTransaction,
      @Nullable Supplier<Object> retry) {
    public Wait(
        List<String> keys, long timeoutMillis, Object replyOnTimeout, Object replyInTransaction) {
      this(keys, timeoutMillis, replyOnTimeout, replyInTransaction, null);
    }
  }

  private record Waiter(Request request, Wait terms, long deadline) implements Comparable<Waiter> {
    @Override
    public int compareTo(Waiter other) {
      return deadline != other.deadline
          ? Long.compare(deadline, other.deadline)
          : Long.compare(request.client().id, other.request.client().id);
    }

    /** Null if it has to go on waiting. */
    @Nullable Object retry(Value changed) {
      boolean otherType = !changed.type().equals(request.name().startsWith("bz") ? "zset" : "list");
      return otherType ? null : request.again().runUncounted();
    }
  }

  private final Map<Client, Waiter> waiters = new HashMap<>();
  private final NavigableSet<Waiter> soonestFirst = new TreeSet<>();
  private final Index<DatabaseKey> waitingOn = new Index<>();
  private final Set<DatabaseKey> changed = new LinkedHashSet<>();

  public boolean isBlocked(Client client) {
    return waiters.containsKey(client);
  }

  public int count() {
    return waiters.size();
  }

  public Set<DatabaseKey> awaitedKeys() {
    return waitingOn.names();
  }

  /** Ends a client's wait with an error, or as if its time were up. */
  public boolean unblock(Client client, @Nullable CommandError error) {
    Waiter waiter = waiters.get(client);
    if (waiter != null) {
      answer(client, error == null ? waiter.terms().replyOnTimeout() : error);
    }
    return waiter != null;
  }

  /** Returns the deadline. */
  long block(Request request, Wait wait) {
    Client client = request.client();
    long deadline =
        wait.timeoutMillis() == 0
            ? Long.MAX_VALUE
            : request.nowMillis() + Math.min(wait.timeoutMillis(), Long.MAX_VALUE / 2);
    Waiter waiter = new Waiter(request, wait, deadline);
    waiters.put(client, waiter);
    soonestFirst.add(waiter);
    wait.keys().forEach(key -> waitingOn.add(new DatabaseKey(client.database, key), client));
    return deadline;
  }

  void keyChanged(int database, String key) {
    if (!waiters.isEmpty() && waitingOn.names().contains(new DatabaseKey(database, key))) {
      changed.add(new DatabaseKey(database, key));
    }
  }

  void serveChanged() {
    while (!changed.isEmpty()) {
      DatabaseKey key = changed.iterator().next();
      changed.remove(key);
      for (Client client : List.copyOf(waitingOn.clientsOf(key))) {
        Object reply = retry(requireNonNull(waiters.get(client)), key.key());
        if (reply != null && !(reply instanceof Wait)) {
          answer(client, reply);
        }
      }
    }
  }

  /** Answers those whose time is up, and returns the next deadline. */
  long timeOut(long nowMillis) {
    while (!soonestFirst.isEmpty() && soonestFirst.first().deadline() <= nowMillis) {
      unblock(soonestFirst.first().request().client(), null);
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

  private static @Nullable Object retry(Waiter waiter, String key) {
    Supplier<Object> own = waiter.terms().retry();
    Value value = waiter.request().db().values().get(key);
    try {
      return own != null ? own.get() : value == null ? null : waiter.retry(value);
    } catch (CommandError error) {
      return error;
    }
  }

  private void answer(Client client, Object reply) {
    forget(client);
    client.reply(reply);
  }
}
