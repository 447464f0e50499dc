package dev.redisrecipes.benchmarks.server;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.redisrecipes.embedded.EmbeddedRedis;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.config.annotation.web.http.EnableRedisIndexedHttpSession;
import org.springframework.session.events.SessionExpiredEvent;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.StreamEntryID;

/**
 * Other libraries work on the embedded server with their default settings. They live here with the
 * other peers.
 */
class OtherClientsTest {
  @AutoClose private final EmbeddedRedis server = EmbeddedRedis.start();

  @Test
  void jedis() {
    try (RedisClient jedis = RedisClient.create(server.uri())) {
      jedis.zadd("z", 1.5, "a");
      jedis.xadd("s", StreamEntryID.NEW_ENTRY, Map.of("f", "v"));
      assertThat(jedis.zrangeWithScores("z", 0, -1).get(0).getScore()).isEqualTo(1.5);
      assertThat(jedis.xinfoStream("s").getLength()).isEqualTo(1);
    }
  }

  @Test
  void lettuce() {
    try (io.lettuce.core.RedisClient client =
            io.lettuce.core.RedisClient.create(server.uri().toString());
        StatefulRedisConnection<String, String> connection = client.connect()) {
      connection.sync().hset("h", Map.of("f", "v"));
      assertThat(connection.sync().hgetall("h")).containsExactlyEntriesOf(Map.of("f", "v"));
      assertThat(connection.sync().clientInfo()).contains("resp=3");
    }
  }

  @Test
  void redisson() throws InterruptedException {
    Config config = new Config();
    config.useSingleServer().setAddress(server.uri().toString());
    RedissonClient client = Redisson.create(config);
    try {
      assertThat(client.getFairLock("lock").tryLock()).isTrue();
      client.getMapCache("cache").put("k", "v", 1, TimeUnit.HOURS);
      assertThat(client.getMapCache("cache").get("k")).isEqualTo("v");
      client
          .getRateLimiter("rate")
          .trySetRate(org.redisson.api.RateType.OVERALL, 1, Duration.ofHours(1));
      assertThat(
              List.of(
                  client.getRateLimiter("rate").tryAcquire(),
                  client.getRateLimiter("rate").tryAcquire()))
          .containsExactly(true, false);
      BlockingQueue<String> heard = new LinkedBlockingQueue<>();
      client.getTopic("topic").addListener(String.class, (channel, message) -> heard.add(message));
      client.getTopic("topic").publish("hello");
      assertThat(heard.take()).isEqualTo("hello");
      client.getBlockingQueue("queue").add("job");
      assertThat(client.getBlockingQueue("queue").take()).isEqualTo("job");
    } finally {
      client.shutdown(0, 5, SECONDS);
    }
  }

  @Configuration
  @EnableRedisIndexedHttpSession
  static class Sessions {}

  @Test
  void springSessionStoresALoginAndHearsItExpire() {
    List<String> expired = new CopyOnWriteArrayList<>();
    try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
      context.registerBean(
          LettuceConnectionFactory.class,
          () -> new LettuceConnectionFactory(server.host(), server.port()));
      context.register(Sessions.class);
      context.addApplicationListener(
          event -> {
            if (event instanceof SessionExpiredEvent end) {
              expired.add(end.getSessionId());
            }
          });
      context.refresh();
      RedisIndexedSessionRepository sessions = context.getBean(RedisIndexedSessionRepository.class);
      var session = sessions.createSession();
      session.setAttribute("user", "ada");
      sessions.save(session);
      assertThat(sessions.findById(session.getId()).<String>getAttribute("user")).isEqualTo("ada");

      server.advanceClock(ofMinutes(31));
      await().until(() -> expired.contains(session.getId()));
    }
  }
}
