package dev.redisrecipes.compact;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.ChildJvm;
import dev.redisrecipes.testing.ClusterDeployment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

@NeedsRedisProcess
class CompactOnRealServersTest {
  /** Grows a set until it is killed, and prints how far it has surely come. */
  static final class Writer {
    public static void main(String[] args) {
      ShardedSet<Long> set = open(Recipes.connect(args[0]));
      for (long next = Long.parseLong(args[1]); ; next += 500) {
        set.addAll(LongStream.range(next, next + 500).boxed().toList());
        set.removeAll(
            LongStream.range(next, next + 500).filter(member -> member % 10 == 0).boxed().toList());
        System.out.println(next + 500);
      }
    }
  }

  private static ShardedSet<Long> open(Recipes recipes) {
    return ShardedSet.builder(recipes, "grown", Long.class).partitions(4).build();
  }

  @Test
  void shardsStayInSmallEncodingsUnderTheStrictestUsualLimits() {
    try (RedisProcess server =
            RedisProcess.start("hash-max-ziplist-entries 128", "rename-command CONFIG \"\"");
        Recipes recipes = Recipes.connect(server.uri());
        Jedis jedis = new Jedis(server.uri())) {
      ShardedHash<String> hash = ShardedHash.of(recipes, "h", String.class);
      hash.putAll(ShardedHashTest.pairs(0, 16_000));
      hash.putAll(Map.of("long", "v".repeat(65), "k".repeat(65), "long"));
      ShardedSet.of(recipes, "text", String.class).addAll(ShardedHashTest.pairs(0, 8000).keySet());
      ShardedSet.of(recipes, "longs", Long.class)
          .addAll(new Random(1).longs(32_000).boxed().toList());
      assertThat(jedis.keys("*}:[0-9]*"))
          .hasSizeGreaterThan(250)
          .allSatisfy(
              key ->
                  assertThat(jedis.objectEncoding(key))
                      .matches(key.contains("longs") ? "intset" : "listpack|ziplist"));
    }
  }

  @Test
  void aFullRedisRefusesNewEntriesAndCanBeDrained() {
    try (RedisProcess server = RedisProcess.start();
        Recipes recipes = Recipes.connect(server.uri());
        Jedis jedis = new Jedis(server.uri())) {
      ShardedHash<String> hash = ShardedHash.of(recipes, "h", String.class);
      LocationStore homes = LocationStore.of(recipes, "homes");
      hash.putAll(ShardedHashTest.pairs(0, 3000));
      homes.setAll(
          LongStream.range(0, 500)
              .boxed()
              .collect(Collectors.toMap(id -> id, id -> Location.of("US"))));
      jedis.configSet("maxmemory", "1");
      assertThatThrownBy(() -> hash.put("new", "v".repeat(100)))
          .isInstanceOf(RefusedException.class);
      assertThatThrownBy(() -> hash.increment("key1", 1)).hasMessageContaining("out of memory");
      assertThatThrownBy(() -> homes.set(501, Location.of("US")))
          .isInstanceOf(RefusedException.class);
      assertThat(hash.size() + homes.size()).isEqualTo(3500);
      assertThat(homes.remove(1)).isTrue();
      hash.delete();
      homes.clear();
      assertThat(jedis.keys("*")).singleElement().asString().contains("location-codes");
    }
  }

  @Test
  void onAClusterGrowthSurvivesKilledWritersAndMovingSlots() throws Exception {
    try (ClusterDeployment cluster = new ClusterDeployment(false);
        Recipes recipes = Recipes.connect(cluster.uri())) {
      long second = 1L << 40;
      Map<Long, Long> reached = new HashMap<>();
      try (ChildJvm a = new ChildJvm(Writer.class, cluster.uri().toString(), "0");
          ChildJvm b =
              new ChildJvm(Writer.class, cluster.uri().toString(), Long.toString(second))) {
        for (int step = 0; step < 20; step++) {
          reached.put(0L, Long.parseLong(a.readLine()));
          reached.put(second, Long.parseLong(b.readLine()));
        }
      }
      ShardedSet<Long> set = open(recipes);
      reached.forEach(
          (from, to) -> {
            List<Long> members = LongStream.range(from, to).boxed().toList();
            assertThat(set.containsEach(members))
                .isEqualTo(members.stream().map(member -> member % 10 != 0).toList());
          });
      // A killed writer's last call may still be on its way.
      eventually().until(() -> set.members().distinct().count() == set.size());

      ShardedHash<String> hash =
          ShardedHash.builder(recipes, "h", String.class).partitions(2).build();
      Growth.check(
          hash,
          writer -> hash,
          () -> {
            cluster.beginMigration("{h|0}").finish();
            cluster.beginMigration("{h|1}").finish();
          });
    }
  }
}
