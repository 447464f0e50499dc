package dev.redisrecipes.proof;

import static dev.redisrecipes.testing.Servers.ask;
import static java.time.Duration.ofMillis;

import com.google.common.base.Splitter;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.ClusterDeployment.Migration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A cluster of three primaries and their replicas, whose slots also move. */
final class ClusterHavoc extends Havoc {
  private static final int SLOTS_A_MOVE = 24;

  private final ClusterDeployment deployment;

  ClusterHavoc(long seed, ClusterDeployment deployment) {
    super(seed, deployment, deployment.primaries, deployment.replicas);
    this.deployment = deployment;
  }

  @Override
  String uri() {
    return deployment.uri().toString();
  }

  @Override
  List<Fault> faults() {
    return Stream.concat(
            super.faults().stream(), Stream.of(new Fault("move slots", this::moveSlots)))
        .toList();
  }

  @Override
  void orderFailover(Shard shard) {
    ask(shard.replica(), Jedis::clusterFailover);
  }

  @Override
  void hurry(Shard shard) {}

  @Override
  boolean agreesOn(Shard shard) {
    String primary = ask(shard.primary(), Jedis::clusterMyId);
    List<String> owners = owners(ask(shard.primary(), Jedis::clusterNodes));
    return Stream.concat(deployment.primaries.stream(), deployment.replicas.stream())
        .allMatch(
            node ->
                ask(
                    node,
                    jedis -> {
                      String nodes = jedis.clusterNodes();
                      return jedis.clusterInfo().contains("cluster_state:ok")
                          && nodes.contains("slave " + primary)
                          && !nodes.contains("fail")
                          && owners(nodes).equals(owners);
                    }));
  }

  /**
   * Moves slots of every kind of key from each primary to the next, one key of each ahead of the
   * rest.
   */
  private void moveSlots() {
    List<Shard> shards = List.copyOf(shards());
    for (int i = 0; i < shards.size(); i++) {
      RedisProcess from = shards.get(i).primary();
      RedisProcess to = shards.get((i + 1) % shards.size()).primary();
      List<Migration> moves =
          slotsInUse(from).stream().map(slot -> new Migration(slot, from, to)).toList();
      moves.forEach(Migration::begin);
      last(ofMillis(200));
      moves.forEach(move -> move.moveKeys(1));
      last(ofMillis(200));
      moves.forEach(Migration::finish);
      shards.forEach(shard -> moves.forEach(move -> move.announceTo(shard.primary())));
      // The replicas must hear of this move before the next one raises another epoch.
      shards();
    }
  }

  /** Each primary's id, epoch and slots. The others elect no replica that has these wrong. */
  private static List<String> owners(String nodes) {
    return nodes
        .lines()
        .map(line -> Splitter.on(' ').splitToList(line))
        .filter(fields -> fields.get(2).contains("master"))
        .map(fields -> fields.get(0) + " " + fields.get(6) + fields.subList(8, fields.size()))
        .sorted()
        .toList();
  }

  private List<Integer> slotsInUse(RedisProcess node) {
    List<String> keys = new ArrayList<>(ask(node, jedis -> jedis.keys("*")));
    Collections.sort(keys);
    Collections.shuffle(keys, random);
    Set<String> kinds = new HashSet<>();
    return keys.stream()
        .filter(key -> kinds.add(key.substring(0, key.indexOf('{'))))
        .map(JedisClusterCRC16::getSlot)
        .distinct()
        .limit(SLOTS_A_MOVE)
        .toList();
  }
}
