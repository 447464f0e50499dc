package dev.redisrecipes.testing;

import static dev.redisrecipes.testing.Eventually.eventually;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
    migration.begin();
    return migration;
  }

  /** A slot on its way. */
  public record Migration(int slot, RedisProcess from, RedisProcess to) {
    public void begin() {
      ask(to, jedis -> jedis.clusterSetSlotImporting(slot, id(from)));
      ask(from, jedis -> jedis.clusterSetSlotMigrating(slot, id(to)));
    }

    public void moveKeys() {
      while (moveKeys(100)) {}
    }

    /** Moves up to this many keys, and tells whether there were any. */
    @CanIgnoreReturnValue
    public boolean moveKeys(int most) {
      try (Jedis source = new Jedis(from.uri())) {
        String[] keys = source.clusterGetKeysInSlot(slot, most).toArray(String[]::new);
        if (keys.length > 0) {
          source.migrate("127.0.0.1", to.port(), 5000, new MigrateParams(), keys);
        }
        return keys.length > 0;
      }
    }

    public void finish() {
      moveKeys();
      announceTo(to);
      announceTo(from);
    }

    public void announceTo(RedisProcess primary) {
      ask(primary, jedis -> jedis.clusterSetSlotNode(slot, id(to)));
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
