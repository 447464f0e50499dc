package dev.redisrecipes.embedded.engine;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code MULTI} queues and watched keys. */
public final class Transactions {
  private final Map<Client, List<Request>> queues = new HashMap<>();
  private final Set<Client> spoiledByError = new HashSet<>();
  private final Set<Client> spoiledByChange = new HashSet<>();
  private final Index<DatabaseKey> watched = new Index<>();

  public boolean isOpen(Client client) {
    return queues.containsKey(client);
  }

  /** How many commands wait for {@code EXEC}, or -1 outside a transaction. */
  public int queued(Client client) {
    return isOpen(client) ? requireNonNull(queues.get(client)).size() : -1;
  }

  public void open(Client client) {
    queues.put(client, new ArrayList<>());
  }

  public void watch(Client client, String key) {
    watched.add(new DatabaseKey(client.database, key), client);
  }

  public void unwatch(Client client) {
    watched.removeAll(client);
    spoiledByChange.remove(client);
  }

  public void discard(Client client) {
    queues.remove(client);
    spoiledByError.remove(client);
    unwatch(client);
  }

  public Object execute(Client client, Engine engine) {
    List<Request> queue = requireNonNull(queues.get(client));
    boolean hadError = spoiledByError.contains(client);
    boolean sawChange = spoiledByChange.contains(client);
    discard(client);
    if (hadError) {
      throw new CommandError("EXECABORT Transaction discarded because of previous errors.");
    }
    if (engine.settings.cluster()) {
      HashSlots.requireOne(queue.stream().flatMap(request -> request.keys().stream()).toList());
    }
    return sawChange ? Reply.NIL_ARRAY : queue.stream().map(Request::runWithoutWaiting).toList();
  }

  void enqueue(Request request) {
    requireNonNull(queues.get(request.client())).add(request);
  }

  void refused(Client client) {
    if (isOpen(client)) {
      spoiledByError.add(client);
    }
  }

  Set<DatabaseKey> watchedKeys() {
    return watched.names();
  }

  void keyChanged(int database, String key) {
    if (!watched.names().isEmpty()) {
      spoiledByChange.addAll(watched.clientsOf(new DatabaseKey(database, key)));
    }
  }
}
