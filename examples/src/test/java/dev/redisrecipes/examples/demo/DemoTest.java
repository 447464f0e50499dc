package dev.redisrecipes.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.junit.RedisTest;
import dev.redisrecipes.embedded.junit.TestRedis;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

@RedisTest
class DemoTest {
  @Test
  void theDemoTellsItsStoryAndRemovesOnlyItsOwnKeys(TestRedis redis) throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (Jedis jedis = new Jedis(redis.uri())) {
      jedis.set(redis.namespace(), "not the demo's");
      Demo.play(redis.uri().toString(), new PrintStream(output, true, UTF_8));
      assertThat(jedis.keys("recipes-demo-*")).isEmpty();
      assertThat(jedis.del(redis.namespace())).isEqualTo(1);
    }
    assertThat(output.toString(UTF_8))
        .contains("worker C", "US=10000", "8000 of yesterday's 20000", "rank 1, with 70")
        .containsSubsequence("goes silent", "writes: accepted", "late write refused");
  }
}
