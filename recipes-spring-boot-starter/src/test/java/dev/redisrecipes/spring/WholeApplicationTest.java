package dev.redisrecipes.spring;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;
import redis.clients.jedis.Jedis;

/** With all of Boot's auto-configuration, and so beside whichever other Redis client is present. */
@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.NONE,
    properties = {
      // The shop may share this class path, and its settings must not apply.
      "spring.config.name=none",
      "spring.main.banner-mode=off",
      "logging.level.root=error",
      "recipes.codec=jackson",
      "spring.jackson.property-naming-strategy=SNAKE_CASE",
      // Settings for production, none of which may be used.
      "spring.data.redis.url=not a URL",
      "spring.data.redis.cluster.nodes=not a node",
      "spring.data.redis.password=unused",
      "spring.data.redis.ssl.bundle=missing"
    })
@AutoConfigureEmbeddedRedis
@DirtiesContext
class WholeApplicationTest {
  record Reminder(String firstName) {}

  @SpringBootConfiguration
  @EnableAutoConfiguration
  @EnableCaching
  @Import(Reminders.class)
  static class Application {}

  static class Reminders {
    private final Queue<Reminder> sent = new ConcurrentLinkedQueue<>();

    @JobListener("reminders")
    public void send(Reminder reminder) {
      sent.add(reminder);
    }

    public Queue<Reminder> sent() {
      return sent;
    }

    @Cacheable("latest")
    public List<Reminder> latest(String name) {
      return List.of(new Reminder(name + UUID.randomUUID()));
    }
  }

  @Autowired ApplicationContext context;
  @Autowired EmbeddedRedisControl redis;
  @Autowired Recipes recipes;
  @Autowired Reminders reminders;

  @BeforeEach
  void startAfresh() {
    redis.clear();
  }

  @Test
  void theClockMakesADelayedJobDueAndMetricsCountIt() {
    JobQueue.of(recipes, "reminders", Reminder.class)
        .add(new Reminder("Ada"), JobOptions.defaults().withDelay(Duration.ofDays(1)));
    assertThat(reminders.sent()).isEmpty();

    redis.advanceClock(Duration.ofDays(1));

    MeterRegistry registry = context.getBean(MeterRegistry.class);
    eventually()
        .until(
            () ->
                registry.get("recipes.queue.runs").tag("outcome", "completed").timer().count()
                    == 1);
    assertThat(reminders.sent()).containsExactly(new Reminder("Ada"));
  }

  @Test
  void cachedValuesAreWrittenByTheApplicationsMapperAndCanBeCleared() {
    List<Reminder> first = reminders.latest("a");
    assertThat(reminders.latest("a")).isEqualTo(first);
    try (Jedis jedis = new Jedis(redis.server().uri())) {
      assertThat(jedis.get("recipes:cache:{latest|a}")).contains("[{\"first_name\":");
    }

    redis.clear();

    assertThat(reminders.latest("a")).isNotEqualTo(first).isEqualTo(reminders.latest("a"));
  }

  @Test
  void theOtherClientWorksOnTheSameServer() {
    String neighbour = System.getProperty("neighbour", "Lettuce");
    if (neighbour.equals("none")) {
      assertThat(context.containsBean("redisTemplate")).isFalse();
    } else {
      Neighbour.check(context, neighbour, redis.server());
    }
  }

  /** Apart, since Spring Data may be absent. */
  private static final class Neighbour {
    static void check(ApplicationContext context, String name, EmbeddedRedis server) {
      var template = context.getBean(org.springframework.data.redis.core.StringRedisTemplate.class);
      template.opsForValue().set("greeting", "hello");

      assertThat(template.getConnectionFactory().getClass().getSimpleName()).startsWith(name);
      try (Jedis jedis = new Jedis(server.uri())) {
        assertThat(jedis.get("greeting")).isEqualTo("hello");
      }
    }
  }
}
