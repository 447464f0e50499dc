package dev.redisrecipes.internal;

import com.google.common.collect.Lists;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** A cluster, as {@code CLUSTER SLOTS} and redirects describe it. */
final class ClusterTopology extends Topology {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** Time for a promoted replica's announcement to reach the other nodes. */
  private static final Duration GOSSIP = Duration.ofMillis(250);

  private static final int NODES_ASKED_AT_ONCE = 3;

  private record Range(int first, int last, HostAndPort primary, List<HostAndPort> replicas) {}

  private final Set<HostAndPort> seeds;
  private final AtomicReferenceArray<@Nullable Node> owners =
      new AtomicReferenceArray<>(Protocol.CLUSTER_HASHSLOTS);
  private volatile Map<Node, Range> shards = Map.of();

  ClusterTopology(
      Engine engine, Collection<HostAndPort> seeds, Function<HostAndPort, Connection> connector) {
    super(
        engine,
        engine.settings().readsFromReplicas()
            ? connector.andThen(ClusterTopology::allowReplicaReads)
            : connector);
    this.seeds = Set.copyOf(seeds);
    seeds.forEach(this::node);
  }

  @Override
  @Nullable Node primary(int slot) {
    return owners.get(slot);
  }

  @Override
  List<Node> primaries() {
    return List.copyOf(shards.keySet());
  }

  @Override
  int slotOf(Node node) {
    Range range = shards.get(node);
    return range == null ? 0 : range.first();
  }

  @Override
  List<HostAndPort> replicasOf(Node primary) {
    Range range = shards.get(primary);
    return range == null ? List.of() : range.replicas();
  }

  Node redirected(Node from, HostAndPort target) {
    return node(resolve(target.getHost(), target.getPort(), from.endpoint));
  }

  void moved(int slot, Node owner) {
    owners.set(slot, owner);
  }

  @Override
  void refresh() {
    List<Node> candidates = new ArrayList<>(nodes().values());
    Collections.shuffle(candidates);
    RecipesException failure = new UnavailableException("No node of the cluster is known.", null);
    for (List<Node> group : Lists.partition(candidates, NODES_ASKED_AT_ONCE)) {
      try {
        adopt(views(group).get(0));
        return;
      } catch (RecipesException e) {
        failure = e;
      }
    }
    throw failure;
  }

  @Override
  Duration refreshInterval() {
    return Duration.ofSeconds(10);
  }

  /** No node that answers may name another owner, and most primaries must answer. */
  @Override
  boolean vouchesFor(Node node, @Nullable Duration sinceReplicaLost) {
    Range shard = shards.get(node);
    if (sinceReplicaLost == null || shard == null) {
      return true;
    }
    if (sinceReplicaLost.compareTo(GOSSIP) < 0) {
      return false;
    }
    engine.topologySoon();
    Set<Endpoint> answered = ConcurrentHashMap.newKeySet();
    try {
      List<List<Range>> views =
          Poll.answers(
              engine.threads(),
              endpoints().toList(),
              server -> {
                List<Range> view = ask(server);
                answered.add(server);
                return view;
              });
      boolean unopposed =
          views.stream()
              .flatMap(List::stream)
              .filter(range -> range.first() <= shard.first() && shard.first() <= range.last())
              .allMatch(range -> range.primary().equals(shard.primary()));
      return unopposed
          && 2 * primaries().stream().filter(primary -> answered.contains(primary.endpoint)).count()
              > shards.size();
    } catch (RecipesException nobodyAnswered) {
      return false;
    }
  }

  private List<List<Range>> views(List<Node> asked) {
    return Poll.answers(
        engine.threads(), Lists.transform(asked, node -> node.endpoint), ClusterTopology::ask);
  }

  private synchronized void adopt(List<Range> ranges) {
    Map<Node, Range> byPrimary = new HashMap<>();
    Set<HostAndPort> members = new HashSet<>(seeds);
    for (Range range : ranges) {
      Node primary = node(range.primary());
      byPrimary.putIfAbsent(primary, range);
      for (int slot = range.first(); slot <= range.last(); slot++) {
        owners.set(slot, primary);
      }
      members.add(range.primary());
      members.addAll(range.replicas());
    }
    shards = byPrimary;
    members.forEach(this::node);
    // A node with no slots may be importing its first, and stays while it answers.
    nodes()
        .forEach(
            (address, node) -> {
              if (node.endpoint.hasIdle() || !node.isShunned()) {
                members.add(address);
              }
            });
    keepOnly(members);
  }

  private static List<Range> ask(Endpoint server) {
    Answer answer = server.ask(PATIENCE, "CLUSTER", "SLOTS");
    if (answer.isError()) {
      throw new JedisDataException(answer.error());
    }
    List<Range> ranges = new ArrayList<>();
    for (Answer row : answer.items()) {
      List<Answer> fields = row.items();
      List<HostAndPort> members =
          fields.stream()
              .skip(2)
              .map(Answer::items)
              .map(member -> resolve(member.get(0).text(), (int) member.get(1).number(), server))
              .toList();
      ranges.add(
          new Range(
              (int) fields.get(0).number(),
              (int) fields.get(1).number(),
              members.get(0),
              members.subList(1, members.size())));
    }
    if (ranges.isEmpty()) {
      throw new UnavailableException(
          "The cluster node " + server + " knows of no slots. Has the cluster been created?", null);
    }
    return ranges;
  }

  /**
   * A node that does not know its own host leaves it out, and means the one that it was reached at.
   */
  private static HostAndPort resolve(String host, int port, Endpoint source) {
    return new HostAndPort(
        host.isEmpty() ? HostAndPort.from(source.toString()).getHost() : host, port);
  }

  private static Connection allowReplicaReads(Connection connection) {
    try {
      connection.executeCommand(Protocol.Command.READONLY);
      return connection;
    } catch (JedisException e) {
      connection.close();
      throw e;
    }
  }
}
