package dev.redisrecipes.proof;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.proof.work.Traffic;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import redis.clients.jedis.Jedis;

/**
 * Works every recipe in rounds on the same two clients, for the property {@code minutes} or else
 * three rounds, and looks for what grows.
 */
@NeedsRedisProcess
@Timeout(value = 12, unit = TimeUnit.HOURS)
class SoakTest {
  private static final Duration LENGTH = ofMinutes(Long.getLong("minutes", 0));
  private static final int STEPS_A_ROUND = LENGTH.isZero() ? 5 : 100;

  /** What outlives a structure's content by design. */
  private static final Pattern LASTING =
      Pattern.compile(
          String.join(
              "|",
              ".*settings.*", // stored settings
              "recipes:(ids|location-codes|[a-z]+-days|articles):[^:]*", // one small key for each
              // structure
              "recipes:(cache|page):[^|]*", // generations, and the most viewed
              "recipes:(timeline|chat|likes):[^:]*(:removals|:active)?", // a partition's stamp, and
              // its latest changes
              "recipes:visitors:.*")); // days, which only a retention removes

  private record Footprint(long threads, long connections, long heapKiB) {}

  @Test
  void nothingLeaks() throws Exception {
    long end = System.nanoTime() + LENGTH.toNanos();
    try (RedisProcess server = RedisProcess.start();
        Jedis jedis = new Jedis(server.uri())) {
      List<Footprint> rounds = new ArrayList<>();
      try (Recipes first = Recipes.connect(server.uri());
          Recipes second = Recipes.connect(server.uri())) {
        while (rounds.size() < 3 || System.nanoTime() - end < 0) {
          work(rounds.size(), jedis, first, second);
          eventually().untilAsserted(() -> assertThat(strayKeys(jedis)).isEmpty());
          rounds.add(footprint(jedis));
          System.out.println(rounds.get(rounds.size() - 1));
        }
      }
      Footprint warm = rounds.get(1);
      Footprint last = rounds.get(rounds.size() - 1);
      assertThat(last.connections()).isLessThanOrEqualTo(2 * 6);
      assertThat(last.threads()).isLessThanOrEqualTo(2 * warm.threads());
      assertThat(last.heapKiB()).isLessThan(warm.heapKiB() + 4096);
      eventually()
          .until(
              () -> footprint(jedis), closed -> closed.threads() == 0 && closed.connections() == 0);
    }
  }

  private static void work(int round, Jedis admin, Recipes first, Recipes second) throws Exception {
    try (Traffic traffic = new Traffic(round, List.of(first, second))) {
      traffic.awaitSteps(STEPS_A_ROUND);
      Havoc.cutConnections(admin);
      traffic.awaitSteps(STEPS_A_ROUND);
      traffic.check(first);
      traffic.tidy(first);
    }
  }

  private static List<String> strayKeys(Jedis jedis) {
    return jedis.keys("*").stream()
        .filter(key -> !LASTING.matcher(key).matches() && jedis.pttl(key) == -1)
        .toList();
  }

  private static Footprint footprint(Jedis jedis) {
    ManagementFactory.getMemoryMXBean().gc();
    return new Footprint(
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("recipes"))
            .count(),
        jedis.clientList().lines().count() - 1,
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024);
  }
}
