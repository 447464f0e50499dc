package dev.redisrecipes.proof;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Servers.ask;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/**
 * The faults of a real deployment in which each primary has one replica. Each returns once the
 * deployment is whole again, since Redis survives only one at a time.
 */
abstract class Havoc implements AutoCloseable {
  /** One thing that goes wrong. */
  record Fault(String name, Runnable strike) {}

  /** A primary and its replica, which change roles at each failover. */
  record Shard(RedisProcess primary, RedisProcess replica) {}

  final Random random;
  private final Servers servers;
  private final List<Shard> shards = new ArrayList<>();

  Havoc(long seed, Servers servers, List<RedisProcess> primaries, List<RedisProcess> replicas) {
    this.random = new Random(seed);
    this.servers = servers;
    for (int i = 0; i < primaries.size(); i++) {
      shards.add(new Shard(primaries.get(i), replicas.get(i)));
    }
  }

  abstract String uri();

  /** Begins a failover as an operator would. */
  abstract void orderFailover(Shard shard);

  /**
   * Helps a shard to become as it is given, if the deployment has decided so and is slow to act.
   */
  abstract void hurry(Shard shard);

  /** Whether all of the deployment knows this shard as it is. */
  abstract boolean agreesOn(Shard shard);

  List<Fault> faults() {
    return List.of(
        new Fault(
            "kill a primary",
            () -> failOver(shard -> shard.primary().kill(), RedisProcess::restart)),
        new Fault("freeze a primary until it is replaced", () -> freeze(anyShard())),
        new Fault("order a failover", () -> failOver(this::orderFailover, former -> {})),
        new Fault("pause a primary", () -> pause(anyShard().primary())),
        new Fault("pause a replica", () -> pause(anyShard().replica())),
        new Fault("restart a replica", this::restartReplica),
        new Fault("cut connections and flush scripts", this::cutConnections));
  }

  private void cutConnections() {
    for (Shard shard : shards()) {
      try (Jedis jedis = new Jedis(shard.primary().uri())) {
        cutConnections(jedis);
      }
    }
  }

  /** Cuts every other client's, over and over. */
  static void cutConnections(Jedis jedis) {
    for (int i = 0; i < 10; i++) {
      jedis.clientKill(new ClientKillParams().type(ClientType.NORMAL));
      jedis.clientKill(new ClientKillParams().type(ClientType.PUBSUB));
      jedis.scriptFlush();
      last(ofMillis(50));
    }
  }

  /** Lets a fault last. */
  static void last(Duration duration) {
    Uninterruptibles.sleepUninterruptibly(duration);
  }

  /**
   * The shards as they stand, once each is whole. On a busy machine a failover can come unasked, or
   * be called off.
   */
  final List<Shard> shards() {
    shards.replaceAll(
        shard ->
            eventually()
                .ignoreExceptions()
                .until(() -> wholeEitherWay(shard), Optional::isPresent)
                .orElseThrow());
    return shards;
  }

  private Optional<Shard> wholeEitherWay(Shard shard) {
    List<Shard> ways = List.of(shard, swapped(shard));
    ways.forEach(this::hurry);
    return ways.stream().filter(this::isWhole).findAny();
  }

  private Shard anyShard() {
    return shards().get(random.nextInt(shards.size()));
  }

  private void failOver(Consumer<Shard> begin, Consumer<RedisProcess> revive) {
    Shard shard = anyShard();
    begin.accept(shard);
    eventually().ignoreExceptions().until(() -> Servers.isPrimary(shard.replica()));
    last(ofMillis(500));
    revive.accept(shard.primary());
    last(ofMillis(500));
    shards();
  }

  /**
   * The election is Redis's own affair, so a primary that nobody replaces just has a long pause.
   */
  private void freeze(Shard shard) {
    long end = System.nanoTime() + SECONDS.toNanos(15);
    Servers.pause(shard.primary());
    eventually()
        .ignoreExceptions()
        .until(() -> System.nanoTime() - end > 0 || Servers.isPrimary(shard.replica()));
    last(ofMillis(500));
    Servers.resume(shard.primary());
    shards();
  }

  private void pause(RedisProcess server) {
    Servers.pause(server);
    last(ofMillis(random.nextInt(200, 700)));
    Servers.resume(server);
  }

  private void restartReplica() {
    anyShard().replica().restart();
    shards();
  }

  private boolean isWhole(Shard shard) {
    String primary = ask(shard.primary(), jedis -> jedis.info("replication"));
    return primary.contains("role:master")
        && primary.contains("port=" + shard.replica().port() + ",state=online")
        && ask(shard.replica(), jedis -> jedis.info("replication"))
            .contains("master_link_status:up")
        && agreesOn(shard);
  }

  private static Shard swapped(Shard shard) {
    return new Shard(shard.replica(), shard.primary());
  }

  @Override
  public final void close() {
    servers.close();
  }
}
