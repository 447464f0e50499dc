package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Servers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

@NeedsRedisProcess
class ReplicationTest {
  @AutoClose private final Servers servers = new Servers();
  private final RedisProcess primary = servers.start("user blind on >pw ~* &* +@all -info");
  private final RedisProcess replica = servers.startReplicaOf(primary);

  @ParameterizedTest
  @ValueSource(strings = {"", "blind:pw@"})
  void aVitalWriteIsNotConfirmedWhileTheReplicaLacksIt(String login) {
    try (Recipes recipes =
        Recipes.builder()
            .timeLimit(ofSeconds(1))
            .connect("redis://" + login + "127.0.0.1:" + primary.port())) {
      Tally tally = Tally.of(recipes);
      tally.add();
      assertThat(Servers.<String>ask(replica, jedis -> jedis.get(tally.key().toString())))
          .isEqualTo("1");
      Servers.pause(replica);
      assertThatThrownBy(tally::add).isInstanceOf(OutcomeUnknownException.class);
      assertThat(tally.addWithoutReceipt()).isEqualTo(3);
    }
  }

  @Test
  void aRetryThatFindsItsWorkDoneStillWaitsForTheReplica() {
    try (FaultProxy proxy = new FaultProxy(primary.uri());
        Recipes recipes = Recipes.builder().timeLimit(ofSeconds(1)).connect(proxy.uri())) {
      Tally.of(recipes).add();
      Servers.pause(replica);
      proxy.dropReplyTo("EVALSHA");
      assertThatThrownBy(Tally.of(recipes)::add)
          .isInstanceOf(OutcomeUnknownException.class)
          .hasMessageContaining("no replica");
    }
  }

  @Test
  void everyReplicaIsAwaitedUntilItIsSeenToLag() {
    RedisProcess second = servers.startReplicaOf(primary);
    try (Recipes recipes = Recipes.builder().timeLimit(ofSeconds(30)).connect(primary.uri())) {
      Servers.pause(second);
      assertThat(Tally.of(recipes).add()).isEqualTo(1);
      assertThat(Servers.<String>ask(primary, jedis -> jedis.info("replication")))
          .containsPattern("port=" + second.port() + ",.*lag=([2-9]|\\d\\d)");
    }
  }

  @Test
  void durabilityCanAskForNoneOrForMore() {
    Recipes.Builder builder = Recipes.builder().timeLimit(ofMillis(500));
    try (Recipes none = builder.durability(Durability.none()).connect(primary.uri());
        Recipes two = builder.durability(Durability.replicas(2)).connect(primary.uri())) {
      Servers.pause(replica);
      assertThatThrownBy(Tally.of(two)::add)
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("1 replicas online");
      assertThat(Tally.of(none).add()).isEqualTo(1);
    }
  }

  @Test
  void aDeadReplicaCostsAPauseAndOneInItsFirstSyncNothing() {
    try (Recipes recipes = Recipes.connect(primary.uri())) {
      Tally tally = Tally.of(recipes);
      replica.kill();
      assertThat(tally.add()).isEqualTo(1);
      Servers.ask(primary, jedis -> jedis.configSet("rdb-key-save-delay", "5000000"));
      servers.start("replicaof 127.0.0.1 " + primary.port());
      eventually()
          .until(
              () ->
                  Servers.ask(primary, jedis -> jedis.info("replication"))
                      .contains("connected_slaves:1"));
      holdsFor(
          ofMillis(1500),
          () -> tally.add() > 0 && !recipes.backend().needsConfirmation(tally.key()));
    }
  }

  @Test
  void anAddressThatMovesToThePromotedReplicaLosesNothing() throws Exception {
    try (FaultProxy name = new FaultProxy(primary.uri());
        Recipes recipes = Recipes.connect(name.uri());
        Load load = new Load(recipes, 4)) {
      Servers.ask(replica, Jedis::replicaofNoOne);
      name.pointAt(replica.port());
      load.stopAndCheck();
      assertThat(Tally.of(recipes, "after").add()).isEqualTo(1);
      assertThat(Servers.<String>ask(replica, jedis -> jedis.get("recipes:tally:{after}")))
          .isEqualTo("1");
    }
  }

  @Test
  void aDemotedServerMakesTheClientResolveItsAddressAgain() {
    try (FaultProxy name = new FaultProxy(primary.uri());
        Recipes recipes = Recipes.builder().durability(Durability.none()).connect(name.uri())) {
      Servers.ask(replica, Jedis::replicaofNoOne);
      Servers.ask(primary, jedis -> jedis.replicaof("127.0.0.1", replica.port()));
      name.pointAt(replica.port());
      assertThat(Tally.of(recipes).addWithoutReceipt()).isEqualTo(1);
    }
  }

  @Test
  void replicasServeReadsOnRequestAndThePrimaryStandsIn() {
    try (Recipes recipes = Recipes.builder().readFromReplicas().connect(primary.uri())) {
      Tally tally = Tally.of(recipes);
      tally.add();
      assertThat(tally.get()).isEqualTo(1);
      assertThat(Servers.<String>ask(replica, jedis -> jedis.info("commandstats")))
          .contains("cmdstat_get:");
      replica.kill();
      assertThat(tally.get()).isEqualTo(1);
    }
  }
}
