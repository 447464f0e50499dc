package dev.redisrecipes.internal;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/** One address, which DNS or a proxy may point at another server after a failover. */
final class AddressTopology extends Topology {
  /** There is nobody to ask, so a failover gets this long to show itself. */
  private static final Duration HOLD = Duration.ofSeconds(3);

  private final Node primary;

  AddressTopology(
      Engine engine, Endpoint endpoint, Function<HostAndPort, Connection> replicaConnector) {
    super(engine, replicaConnector);
    this.primary = new Node(endpoint, engine);
  }

  @Override
  Node primary(int slot) {
    return primary;
  }

  @Override
  List<Node> primaries() {
    return List.of(primary);
  }

  @Override
  void refresh() {
    keepOnly(replicasOf(primary));
  }

  @Override
  Duration refreshInterval() {
    return Duration.ofSeconds(10);
  }

  @Override
  boolean vouchesFor(Node node, @Nullable Duration sinceReplicaLost) {
    return sinceReplicaLost == null || sinceReplicaLost.compareTo(HOLD) >= 0;
  }

  @Override
  Stream<Endpoint> endpoints() {
    return Stream.concat(Stream.of(primary.endpoint), super.endpoints());
  }
}
