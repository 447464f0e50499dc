package dev.redisrecipes.embedded.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import redis.clients.jedis.Jedis;

class RedisTestTest {
  @Nested
  @RedisTest
  class EachTest {
    @BeforeEach
    void write(TestRedis redis) {
      try (Jedis jedis = new Jedis(redis.uri())) {
        jedis.incr(redis.namespace());
      }
    }

    @RepeatedTest(2)
    void sharesAFreshServerWithItsSetUp(TestRedis redis) {
      try (Jedis jedis = new Jedis(redis.uri())) {
        assertThat(jedis.getDel(redis.namespace())).isEqualTo("1");
      }
    }
  }

  @Test
  void aServerGivenByUriIsNeitherFlushedNorStopped() {
    try (EmbeddedRedis theirs = EmbeddedRedis.start();
        Jedis jedis = new Jedis(theirs.uri())) {
      jedis.set("precious", "v");
      try (TestRedis redis = TestRedis.start(theirs.uri().toString())) {
        assertThat(redis.embedded()).isEmpty();
      }
      assertThat(jedis.get("precious")).isEqualTo("v");
    }
  }

  @Test
  void aBadChoiceIsNamedWithoutItsPassword() {
    assertThatThrownBy(() -> TestRedis.start("docker")).hasMessageContaining("'docker'");
    assertThatThrownBy(() -> TestRedis.start("redis://:se cret@localhost"))
        .hasMessageContaining("not a URI")
        .hasMessageNotContaining("cret")
        .hasNoCause();
  }

  @Test
  @NeedsRedisProcess
  void aProcessEndsWithItsHandle() {
    TestRedis redis = TestRedis.start("process");
    try (redis;
        Jedis jedis = new Jedis(redis.uri())) {
      assertThat(jedis.info("server")).contains("executable:");
    }
    assertThatThrownBy(
            () -> new Socket(InetAddress.getLoopbackAddress(), redis.uri().getPort()).close())
        .isInstanceOf(ConnectException.class);
  }

  @Test
  void aContainerServesWhereDockerRuns() {
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "Needs Docker");
    try (TestRedis redis = TestRedis.start("container");
        Jedis jedis = new Jedis(redis.uri())) {
      assertThat(jedis.ping()).isEqualTo("PONG");
    }
  }
}
