package dev.redisrecipes.embedded.engine;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A many-to-many relation between clients and names, which keeps the order of arrival. */
public final class Index<K> {
  private final Map<K, Set<Client>> clientsByName = new LinkedHashMap<>();
  private final Map<Client, Set<K>> namesByClient = new HashMap<>();

  public void add(K name, Client client) {
    clientsByName.computeIfAbsent(name, ignored -> new LinkedHashSet<>()).add(client);
    namesByClient.computeIfAbsent(client, ignored -> new LinkedHashSet<>()).add(name);
  }

  public void remove(K name, Client client) {
    clientsByName.computeIfPresent(
        name, (ignored, clients) -> clients.remove(client) && clients.isEmpty() ? null : clients);
    namesByClient.computeIfPresent(
        client, (ignored, names) -> names.remove(name) && names.isEmpty() ? null : names);
  }

  public void removeAll(Client client) {
    List.copyOf(namesOf(client)).forEach(name -> remove(name, client));
  }

  public boolean has(Client client) {
    return !namesByClient.isEmpty() && namesByClient.containsKey(client);
  }

  public Set<K> names() {
    return clientsByName.keySet();
  }

  public Set<K> namesOf(Client client) {
    return namesByClient.getOrDefault(client, Set.of());
  }

  public Set<Client> clientsOf(K name) {
    return clientsByName.getOrDefault(name, Set.of());
  }
}
