package dev.redisrecipes.proof;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.Lease;
import dev.redisrecipes.proof.work.Traffic;
import dev.redisrecipes.queues.JobQueue;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** A real server that has reached {@code maxmemory}. */
@NeedsRedisProcess
class FullServerTest {
  @AutoClose private final RedisProcess server = RedisProcess.start();
  @AutoClose private final Jedis jedis = new Jedis(server.uri());

  @Test
  void everyWriteFailsWholeAndSaysWhy() throws Exception {
    try (Recipes first = Recipes.connect(server.uri());
        Recipes second = Recipes.connect(server.uri());
        Traffic traffic = new Traffic(1, List.of(first, second))) {
      for (int i = 0; i < 4; i++) {
        traffic.awaitSteps(5);
        int before = traffic.refusals().size();
        jedis.configSet("maxmemory", "1");
        eventually().until(() -> traffic.refusals().size() > before + 200);
        jedis.configSet("maxmemory", "0");
      }
      traffic.awaitSteps(5);
      traffic.check(first);

      assertThat(traffic.unknownOutcomes()).isZero();
      assertThat(traffic.refusals())
          .allSatisfy(
              refusal ->
                  assertThat(refusal)
                      .isInstanceOf(RefusedException.class)
                      .hasMessageContaining("maxmemory"));

      jedis.configSet("maxmemory", "1");
      long keys = jedis.dbSize();
      traffic.tidy(first);
      assertThat(jedis.dbSize()).isLessThan(keys);
    }
  }

  @Test
  void releasesAndAcknowledgementsStillSucceed() throws Exception {
    try (Recipes recipes = Recipes.connect(server.uri())) {
      DistributedLock lock = DistributedLock.of(recipes, "lock");
      FairSemaphore permits = FairSemaphore.of(recipes, "permits", 2);
      JobQueue<String> jobs = JobQueue.of(recipes, "jobs", String.class);
      List<Lease> leases = List.of(lock.acquire(), permits.acquire(2));
      jobs.add("first");

      jedis.configSet("maxmemory", "1");
      assertThatThrownBy(() -> jobs.addAll(List.of("second", "third")))
          .isInstanceOf(RefusedException.class);
      leases.forEach(Lease::close);
      assertThat(jobs.poll(ofSeconds(30)).orElseThrow().acknowledge()).isTrue();

      assertThat(lock.holders()).isEmpty();
      assertThat(permits.available()).isEqualTo(2);
      assertThat(jobs.counts().pending()).isZero();
    }
  }
}
