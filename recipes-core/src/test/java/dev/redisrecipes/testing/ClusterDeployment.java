package dev.redisrecipes.testing;

import static dev.redisrecipes.testing.Eventually.eventually;

import dev.redisrecipes.embedded.junit.RedisProcess;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A real cluster of three primaries, each with a replica on request. */
public final class ClusterDeployment extends Servers {
  private static final int SLOTS = 16384;

  public final List<RedisProcess> primaries = new ArrayList<>();
  public final List<RedisProcess> replicas = new ArrayList<>();

  public ClusterDeployment(boolean withReplicas) {
    for (int i = 0; i < 3; i++) {
      int[] slots = IntStream.range(i * SLOTS / 3, (i + 1) * SLOTS / 3).toArray();
      long epoch = i + 1L;
      primaries.add(startNode());
      ask(
          primaries.get(i),
          jedis -> jedis.clusterAddSlots(slots) + jedis.clusterSetConfigEpoch(epoch));
      if (withReplicas) {
        replicas.add(startNode());
      }
    }
    List<RedisProcess> all = Stream.concat(primaries.stream(), replicas.stream()).toList();
    all.forEach(
        node ->
            all.stream()
                .filter(other -> other.port() < node.port())
                .forEach(
                    other -> ask(node, jedis -> jedis.clusterMeet("127.0.0.1", other.port()))));
    for (int i = 0; i < replicas.size(); i++) {
      RedisProcess replica = replicas.get(i);
      String primaryId = id(primaries.get(i));
      eventually()
          .ignoreExceptions()
          .until(() -> ask(replica, jedis -> jedis.clusterReplicate(primaryId)).equals("OK"));
    }
    for (int i = 0; i < replicas.size(); i++) {
      awaitReplicating(primaries.get(i), replicas.get(i));
    }
    for (RedisProcess node : all) {
      eventually()
          .until(
              () ->
                  ask(
                      node,
                      jedis ->
                          jedis.clusterInfo().contains("cluster_state:ok")
                              && jedis
                                      .clusterNodes()
                                      .lines()
                                      .filter(line -> line.contains("slave"))
                                      .count()
                                  == replicas.size()));
    }
  }

  public URI uri() {
    return primaries.get(0).uri();
  }

  /** The index of the primary that was given this key's slot at the start. */
  public static int shardOf(Object key) {
    return (slotOf(key) * 3 + 2) / SLOTS;
  }

  /** Opens the migration of a key's slot to the next primary, and moves nothing yet. */
  public Migration beginMigration(Object key) {
    Migration migration =
        new Migration(
            slotOf(key), primaries.get(shardOf(key)), primaries.get((shardOf(key) + 1) % 3));
    ask(migration.to, jedis -> jedis.clusterSetSlotImporting(migration.slot, id(migration.from)));
    ask(migration.from, jedis -> jedis.clusterSetSlotMigrating(migration.slot, id(migration.to)));
    return migration;
  }

  /** A slot on its way. */
  public record Migration(int slot, RedisProcess from, RedisProcess to) {
    public void moveKeys() {
      try (Jedis source = new Jedis(from.uri())) {
        for (List<String> keys = source.clusterGetKeysInSlot(slot, 100);
            !keys.isEmpty();
            keys = source.clusterGetKeysInSlot(slot, 100)) {
          source.migrate(
              "127.0.0.1", to.port(), 5000, new MigrateParams(), keys.toArray(String[]::new));
        }
      }
    }

    public void finish() {
      moveKeys();
      for (RedisProcess node : List.of(to, from)) {
        ask(node, jedis -> jedis.clusterSetSlotNode(slot, id(to)));
      }
    }
  }

  private RedisProcess startNode() {
    return start(
        "cluster-enabled yes", "cluster-node-timeout 2000", "cluster-replica-validity-factor 0");
  }

  private static int slotOf(Object key) {
    return JedisClusterCRC16.getSlot(key.toString());
  }

  private static String id(RedisProcess node) {
    return ask(node, Jedis::clusterMyId);
  }
}
