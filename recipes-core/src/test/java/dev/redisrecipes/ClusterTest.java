package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.Servers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.ClusterFailoverOption;
import redis.clients.jedis.params.ClientKillParams;

@NeedsRedisProcess
class ClusterTest {
  @Test
  void slotsMoveUnderLoadAndNothingIsLostOrDoubled() throws Exception {
    try (ClusterDeployment cluster = new ClusterDeployment(false);
        UnifiedJedis jedis =
            UsersJedis.cluster(new HostAndPort("127.0.0.1", cluster.uri().getPort()));
        Recipes recipes = Recipes.using(jedis);
        Load load = new Load(recipes, 6)) {
      for (int thread = 0; thread < 6; thread++) {
        cluster.beginMigration(load.key(thread)).finish();
        cluster.primaries.forEach(
            node ->
                Servers.ask(
                    node,
                    admin ->
                        admin.clientKill(
                            new ClientKillParams()
                                .type(redis.clients.jedis.args.ClientType.NORMAL))));
        load.awaitProgress();
      }
      load.stopAndCheck();
    }
  }

  @Test
  void aMigratingSlotIsFollowedAndAHalfRunScriptIsNotRepeated() {
    try (ClusterDeployment cluster = new ClusterDeployment(false);
        Recipes recipes =
            Recipes.builder()
                .connect(
                    "redis://127.0.0.1:" + RedisProcess.freePort(), cluster.uri().toString())) {
      Tally tally = Tally.of(recipes);
      tally.addWithoutReceipt();
      Key list = tally.key().part("list");
      recipes.backend().run(Call.command(Effect.WRITE, "RPUSH").key(list).arg("last"));
      ClusterDeployment.Migration migration = cluster.beginMigration(tally.key());

      Script careless = Script.load(ClusterTest.class, "pop-then-count", Effect.REPEATABLE);
      assertThatThrownBy(() -> recipes.backend().run(careless.call(list)))
          .isInstanceOf(OutcomeUnknownException.class)
          .hasMessageContaining("non local key");
      migration.moveKeys();
      assertThat(tally.addWithoutReceipt()).isEqualTo(2);
      assertThat(tally.get()).isEqualTo(2);
    }
  }

  @Test
  void takeoversAndCrashesLoseNoConfirmedWrite() throws Exception {
    try (ClusterDeployment cluster = new ClusterDeployment(true);
        Recipes recipes = Recipes.connect(cluster.uri());
        Load load = new Load(recipes, 8)) {
      assertThat(IntStream.range(0, 8).map(thread -> ClusterDeployment.shardOf(load.key(thread))))
          .contains(0, 1, 2);
      Servers.ask(
          cluster.replicas.get(1), jedis -> jedis.clusterFailover(ClusterFailoverOption.TAKEOVER));
      eventually().until(() -> !Servers.isPrimary(cluster.primaries.get(1)));
      load.awaitProgress();
      cluster.replicas.get(2).kill();
      load.awaitProgress();
      cluster.primaries.get(0).kill();
      load.stopAndCheck();
    }
  }

  @Test
  void replicasServeReadsOnRequest() {
    try (ClusterDeployment cluster = new ClusterDeployment(true)) {
      eventually()
          .until(
              () -> {
                try (Recipes recipes =
                    Recipes.builder().readFromReplicas().connect(cluster.uri())) {
                  Tally tally = Tally.of(recipes);
                  assertThat(tally.add()).isEqualTo(tally.get());
                  return Servers.ask(
                          cluster.replicas.get(ClusterDeployment.shardOf(tally.key())),
                          jedis -> jedis.info("commandstats"))
                      .contains("cmdstat_get:");
                }
              });
    }
  }
}
