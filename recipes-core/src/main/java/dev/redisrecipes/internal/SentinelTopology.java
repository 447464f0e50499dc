package dev.redisrecipes.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/**
 * A primary that Sentinels watch. All of them are asked, since only one knows of its own failover.
 */
final class SentinelTopology extends Topology {
  private static final Duration PATIENCE = Duration.ofMillis(500);

  /** What one Sentinel says. */
  private record View(
      HostAndPort primary,
      long epoch,
      boolean failingOver,
      boolean seesMajority,
      List<HostAndPort> peers) {}

  private final String name;
  private final Set<HostAndPort> seeds;
  private final Function<HostAndPort, Connection> sentinelConnector;
  private final Map<HostAndPort, Endpoint> sentinels = new ConcurrentHashMap<>();
  private volatile @Nullable Node primary;

  SentinelTopology(
      Engine engine,
      String name,
      Collection<HostAndPort> seeds,
      Function<HostAndPort, Connection> sentinelConnector,
      Function<HostAndPort, Connection> connector) {
    super(engine, connector);
    this.name = name;
    this.seeds = Set.copyOf(seeds);
    this.sentinelConnector = sentinelConnector;
    know(List.of());
  }

  @Override
  @Nullable Node primary(int slot) {
    return primary;
  }

  @Override
  List<Node> primaries() {
    return Stream.ofNullable(primary).toList();
  }

  @Override
  void refresh() {
    HostAndPort address = Collections.max(views(), Comparator.comparingLong(View::epoch)).primary();
    Node current = node(address);
    primary = current;
    keepOnly(Lists.asList(address, replicasOf(current).toArray(HostAndPort[]::new)));
  }

  @Override
  Duration refreshInterval() {
    return Duration.ofSeconds(1);
  }

  @Override
  boolean vouchesFor(Node node, @Nullable Duration sinceReplicaLost) {
    try {
      List<View> views = views();
      // Without a replica, the primary and these Sentinels might be the cut-off minority.
      boolean inTouch = !replicasOf(node).isEmpty() || views.stream().anyMatch(View::seesMajority);
      return inTouch
          && views.stream()
              .allMatch(view -> !view.failingOver() && node.equals(nodes().get(view.primary())));
    } catch (RecipesException nobodyAnswered) {
      return false;
    }
  }

  @Override
  Stream<Endpoint> endpoints() {
    return Stream.concat(sentinels.values().stream(), super.endpoints());
  }

  /** The views of those that answer, which are at least one. */
  private List<View> views() {
    Set<HostAndPort> asked = Set.copyOf(sentinels.keySet());
    List<View> views = Poll.answers(engine.threads(), sentinels.values(), this::ask);
    know(views.stream().flatMap(view -> view.peers().stream()).toList());
    return asked.containsAll(sentinels.keySet()) ? views : views();
  }

  private synchronized void know(List<HostAndPort> peers) {
    Stream.concat(seeds.stream(), peers.stream())
        .forEach(
            address ->
                sentinels.computeIfAbsent(
                    address, ignored -> new Endpoint(address, sentinelConnector)));
    for (HostAndPort address : List.copyOf(sentinels.keySet())) {
      // A Sentinel does not list itself, so one that is still connected stays.
      Endpoint sentinel = requireNonNull(sentinels.get(address));
      if (!seeds.contains(address) && !peers.contains(address) && !sentinel.hasIdle()) {
        sentinels.remove(address);
        sentinel.close();
      }
    }
  }

  private View ask(Endpoint sentinel) {
    List<Answer> answers =
        sentinel.ask(
            PATIENCE,
            List.of(Words.of("SENTINEL", "MASTER", name), Words.of("SENTINEL", "SENTINELS", name)));
    String error = answers.get(0).error();
    if (!error.isEmpty()) {
      String advice =
          error.contains("No such master")
              ? "Check the name after the # in the URI."
              : "Check that it is a Sentinel, and give its password with sentinelCredentials.";
      throw new RefusedException(
          "The Sentinel "
              + sentinel
              + " does not say where '"
              + name
              + "' is ("
              + error
              + "). "
              + advice);
    }
    Map<String, String> primaryFields = answers.get(0).map();
    List<Map<String, String>> peers = answers.get(1).items().stream().map(Answer::map).toList();
    long reachable =
        1
            + peers.stream()
                .filter(
                    peer -> !peer.getOrDefault("flags", "").matches(".*(s_down|disconnected).*"))
                .count();
    return new View(
        address(primaryFields),
        Long.parseLong(primaryFields.getOrDefault("config-epoch", "0")),
        primaryFields.getOrDefault("flags", "").contains("failover_in_progress"),
        2 * reachable > peers.size() + 1,
        peers.stream().map(SentinelTopology::address).toList());
  }

  private static HostAndPort address(Map<String, String> fields) {
    return new HostAndPort(fields.get("ip"), Integer.parseInt(fields.getOrDefault("port", "0")));
  }
}
