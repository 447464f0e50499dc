package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.SentinelDeployment;
import dev.redisrecipes.testing.Servers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;

@NeedsRedisProcess
class SentinelTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anOrderedFailoverLosesNoConfirmedWrite(int replicas) throws Exception {
    try (SentinelDeployment deployment = new SentinelDeployment(replicas);
        // It is given only a Sentinel other than the one that runs the failover.
        Recipes recipes =
            Recipes.connect(
                "redis-sentinel://127.0.0.1:" + deployment.sentinels.get(0).port() + "#main");
        Load load = new Load(recipes, 4)) {
      deployment.orderFailover();
      RedisProcess promoted = deployment.awaitNewPrimary();
      eventually()
          .until(
              () ->
                  Tally.of(recipes, "after").addWithoutReceipt() > 0
                      && Servers.<Boolean>ask(
                          promoted, jedis -> jedis.exists("recipes:tally:{after}")));
      load.stopAndCheck();
    }
  }

  @Test
  void aReplacedPrimaryThatComesBackFromAnOldSnapshotServesNoRead() {
    try (SentinelDeployment deployment = new SentinelDeployment(1);
        Recipes recipes = Recipes.builder().timeLimit(ofMillis(500)).connect(deployment.uri())) {
      Tally tally = Tally.of(recipes);
      eventually().ignoreExceptions().until(() -> tally.add() > 0);
      Servers.ask(deployment.primary, Jedis::save);
      long confirmed = eventually().ignoreExceptions().until(tally::add, count -> count > 0);
      // With the Sentinels frozen, nobody can tell the client whether it has been replaced.
      deployment.sentinels.forEach(Servers::pause);
      deployment.primary.restart();

      assertThat(confirmed).isGreaterThan(1);
      assertThatThrownBy(tally::get).isInstanceOf(UnavailableException.class);
      deployment.sentinels.forEach(Servers::resume);
      eventually().ignoreExceptions().until(() -> tally.add() > 0);
    }
  }

  @Test
  void aJedisSentinelClientIsFollowedThroughACrash() throws Exception {
    try (SentinelDeployment deployment = new SentinelDeployment(1);
        UnifiedJedis jedis =
            UsersJedis.sentinel(
                "main", new HostAndPort("127.0.0.1", deployment.sentinels.get(0).port()));
        Recipes recipes = Recipes.using(jedis);
        Load load = new Load(recipes, 4)) {
      deployment.primary.kill();
      deployment.awaitNewPrimary();
      load.stopAndCheck();
    }
  }

  @Test
  void aDeadReplicaOrSentinelFailsNoCallAndMistakesAreNamed() {
    try (SentinelDeployment deployment = new SentinelDeployment(1);
        Recipes recipes = Recipes.connect(deployment.uri())) {
      assertThatThrownBy(() -> Recipes.connect(deployment.uri() + "x"))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("'mainx'");
      assertThatThrownBy(() -> Recipes.connect(deployment.sentinels.get(0).uri()))
          .hasMessageContaining("is a Sentinel");
      deployment.sentinels.get(0).kill();
      deployment.replicas.get(0).kill();
      assertThat(Tally.of(recipes).add()).isEqualTo(1);
    }
  }
}
