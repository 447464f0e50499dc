package dev.redisrecipes.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/** Which servers there are, and which of them takes a slot's writes. */
public abstract class Topology {
  final Engine engine;
  private final Function<HostAndPort, Connection> connector;
  private final Map<HostAndPort, Node> nodes = new ConcurrentHashMap<>();

  Topology(Engine engine, Function<HostAndPort, Connection> connector) {
    this.engine = engine;
    this.connector = connector;
  }

  /** Null while none is known. */
  abstract @Nullable Node primary(int slot);

  abstract List<Node> primaries();

  /** Asks the deployment how it stands. It throws if nobody can say. */
  abstract void refresh();

  /** How often to refresh while nothing fails. */
  abstract Duration refreshInterval();

  /**
   * Whether the node is the primary, with no failover under way.
   *
   * @param sinceReplicaLost null for a primary that has only just been found
   */
  abstract boolean vouchesFor(Node node, @Nullable Duration sinceReplicaLost);

  /** Any slot that the node serves. */
  int slotOf(Node node) {
    return 0;
  }

  List<HostAndPort> replicasOf(Node primary) {
    return primary.inspector.replicaAddresses();
  }

  /** A replica that has not failed lately, or else the primary. */
  final Node readerFor(Node primary) {
    List<Node> replicas =
        replicasOf(primary).stream().map(this::node).filter(node -> !node.isShunned()).toList();
    return replicas.isEmpty()
        ? primary
        : replicas.get(ThreadLocalRandom.current().nextInt(replicas.size()));
  }

  final Node node(HostAndPort address) {
    return nodes.computeIfAbsent(
        address, ignored -> new Node(new Endpoint(address, connector), engine));
  }

  final Map<HostAndPort, Node> nodes() {
    return nodes;
  }

  /** Closes the nodes that are no longer part of the deployment. */
  final void keepOnly(Collection<HostAndPort> addresses) {
    for (HostAndPort address : List.copyOf(nodes.keySet())) {
      Node gone = addresses.contains(address) ? null : nodes.remove(address);
      if (gone != null) {
        gone.close();
      }
    }
  }

  /** Every server that there may be a connection to. */
  Stream<Endpoint> endpoints() {
    return nodes.values().stream().map(node -> node.endpoint);
  }
}
