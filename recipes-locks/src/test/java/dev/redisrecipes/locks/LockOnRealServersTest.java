package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.SentinelDeployment;
import dev.redisrecipes.testing.Servers;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** What only real replication, clustering, eviction and ACLs can show. */
@NeedsRedisProcess
class LockOnRealServersTest {
  @AutoClose private final Servers servers = new Servers();

  @Test
  void aSentinelFailoverGivesNoLockTwoHoldersAndKeepsThoseHeld() throws Exception {
    try (SentinelDeployment deployment = new SentinelDeployment(1);
        Recipes one = Recipes.connect(deployment.uri());
        Recipes two = Recipes.connect(deployment.uri());
        Contention contention = new Contention(List.of(one, two));
        Lease kept = DistributedLock.of(one, "kept").acquire()) {
      deployment.orderFailover();
      deployment.awaitNewPrimary();
      try (Recipes newcomer = Recipes.connect(deployment.uri())) {
        assertThat(DistributedLock.of(newcomer, "kept").tryAcquire()).isEmpty();
      }
      contention.stopAndCheck();
      one.recheck();
      assertThat(kept.isHeld()).isTrue();
    }
  }

  @Test
  void aClusterMigratesAndFailsOverUnderContention() throws Exception {
    String key = "recipes:lock:{hot}";
    try (ClusterDeployment cluster = new ClusterDeployment(true);
        Recipes one = Recipes.connect(cluster.uri());
        Recipes two = Recipes.connect(cluster.uri());
        Contention contention = new Contention(List.of(one, two))) {
      ClusterDeployment.Migration migration = cluster.beginMigration(key);
      contention.awaitProgress();
      migration.moveKeys();
      contention.awaitProgress();
      migration.finish();
      for (RedisProcess replica : cluster.replicas) {
        eventually()
            .until(
                () ->
                    Servers.ask(replica, Jedis::clusterNodes)
                        .lines()
                        .anyMatch(
                            line ->
                                line.contains(":" + migration.to().port() + "@")
                                    && (line + " ").contains(" " + migration.slot() + " ")));
      }
      migration.to().kill();
      contention.stopAndCheck();
    }
  }

  @Test
  void noGrantOrHandOffIsConfirmedWhileTheReplicaLacksIt() throws Exception {
    RedisProcess primary = servers.start();
    RedisProcess replica = servers.startReplicaOf(primary);
    try (Recipes recipes = Recipes.builder().timeLimit(ofSeconds(1)).connect(primary.uri());
        Jedis jedis = new Jedis(primary.uri())) {
      Lease first = DistributedLock.of(recipes, "a").acquire();
      Background<Lease> waiter = Background.start(DistributedLock.of(recipes, "a")::acquire);
      eventually()
          .until(() -> Servers.<Long>ask(replica, copy -> copy.hlen("recipes:lock:{a}")) == 3);
      // A confirmed write after the waiter's shows that the replica has acknowledged that too.
      DistributedLock.of(recipes, "c").acquire().close();
      Servers.pause(replica);
      first.close();

      assertThatThrownBy(DistributedLock.of(recipes, "b")::tryAcquire)
          .isInstanceOfAny(OutcomeUnknownException.class, UnavailableException.class);
      assertThat(waiter.isDone()).isFalse();
      Servers.resume(replica);
      assertThat(waiter.join().isHeld()).isTrue();
      eventually().atMost(ofSeconds(10)).until(() -> !jedis.exists("recipes:lock:{b}"));
    }
  }

  @Test
  void aHandOffThatNoReplicaConfirmsIsAnOutageAndNotBusy() throws Exception {
    RedisProcess primary = servers.start();
    RedisProcess replica = servers.startReplicaOf(primary);
    try (Recipes recipes = Recipes.builder().timeLimit(ofSeconds(1)).connect(primary.uri())) {
      Lease first = DistributedLock.of(recipes, "a").acquire();
      Background<Optional<Lease>> waiter =
          Background.start(() -> DistributedLock.of(recipes, "a").tryAcquire(ofSeconds(2)));
      eventually()
          .until(() -> Servers.<Long>ask(replica, copy -> copy.hlen("recipes:lock:{a}")) == 3);
      Servers.pause(replica);
      first.close();
      assertThatThrownBy(waiter::join).isInstanceOf(RecipesException.class);
    }
  }

  @Test
  void losingTheOnlyReplicaAndGainingANewOneLosesNoLease() throws Exception {
    RedisProcess primary = servers.start();
    RedisProcess replica = servers.startReplicaOf(primary);
    try (Recipes recipes = Recipes.connect(primary.uri());
        Lease lease = DistributedLock.builder(recipes, "a").lease(ofSeconds(8)).build().acquire()) {
      replica.kill();
      DistributedLock.of(recipes, "b").acquire().close();
      servers.startReplicaOf(primary);
      holdsFor(ofSeconds(5), lease::isHeld);
    }
  }

  @Test
  void aFullEvictingServerFreesNoLockAndStillRenewsAndHandsOver() throws Exception {
    RedisProcess server = servers.start("maxmemory 4mb", "maxmemory-policy volatile-lru");
    try (Recipes recipes = Recipes.connect(server.uri());
        Jedis jedis = new Jedis(server.uri())) {
      DistributedLock lock = DistributedLock.builder(recipes, "a").lease(ofMillis(1500)).build();
      Lease first = lock.acquire();
      Background<Lease> waiter = Background.start(lock::acquire);
      eventually().until(() -> jedis.hlen("recipes:lock:{a}") == 3);
      IntStream.range(0, 2000)
          .forEach(
              i ->
                  jedis.sendCommand(
                      Protocol.Command.SET, "filler" + i, "x".repeat(5000), "EX", "1000"));
      jedis.configSet("maxmemory", "1");

      assertThatThrownBy(DistributedLock.of(recipes, "b")::acquire)
          .hasMessageContaining("out of memory");
      holdsFor(ofSeconds(2), () -> first.isHeld() && !waiter.isDone());
      first.close();
      waiter.join().close();
      eventually().until(() -> jedis.dbSize() == 0);
    }
  }

  @Test
  void aUserWhoMayNotPublishStillHandsOver() throws Exception {
    RedisProcess server =
        servers.start("user app on >pw ~recipes:* resetchannels +@all -wait -info -config -keys");
    String uri = "redis://app:pw@127.0.0.1:" + server.port();
    try (Recipes one = Recipes.connect(uri);
        Recipes two = Recipes.connect(uri);
        Jedis jedis = new Jedis(server.uri())) {
      Lease first = DistributedLock.of(one, "a").acquire();
      Background<Lease> waiter = Background.start(DistributedLock.of(two, "a")::acquire);
      eventually().until(() -> jedis.hlen("recipes:lock:{a}") == 3);
      first.close();
      assertThat(waiter.join().isHeld()).isTrue();
    }
  }
}
