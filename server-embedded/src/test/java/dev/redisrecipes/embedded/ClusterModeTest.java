package dev.redisrecipes.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.util.JedisClusterCRC16;

class ClusterModeTest {
  private static final String POP_THEN_COUNT =
      "redis.call('RPUSH', KEYS[1], 'a') redis.call('LPOP', KEYS[1]) return redis.call('LLEN',"
          + " KEYS[1])";

  @AutoClose private final EmbeddedRedis server = EmbeddedRedis.builder().cluster().start();

  @Test
  void aClusterClientFindsTheOneNode() throws IOException {
    try (RedisClusterClient client =
            RedisClusterClient.create(new HostAndPort(server.host(), server.port()));
        Wire wire = new Wire(server.port())) {
      client.set("k", "v");
      assertThat(client.get("k")).isEqualTo("v");
      for (String key : List.of("plain", "a{tag}b", "{}x", "{{a}}")) {
        assertThat(wire.call("CLUSTER", "KEYSLOT", key))
            .isEqualTo(":" + JedisClusterCRC16.getSlot(key) + "|");
      }
    }
  }

  @Test
  void keysMustShareASlotAndBeDeclared() throws IOException {
    try (Wire wire = new Wire(server.port())) {
      assertThat(wire.call("MSET", "{a}1", "v", "{a}2", "v")).isEqualTo("+OK|");
      assertThat(wire.call("MGET", "a", "b")).startsWith("-CROSSSLOT");
      assertThat(wire.call("EVAL", "return 1", "2", "a", "b")).startsWith("-CROSSSLOT");
      assertThat(wire.call("EVAL", "return redis.call('GET', '{a}2')", "1", "{a}1"))
          .contains("non local key", "not declared");
      wire.write("MULTI\r\nGET a\r\nGET b\r\nEXEC\r\n");
      assertThat(wire.read() + wire.read() + wire.read() + wire.read()).contains("-CROSSSLOT");
    }
  }

  @Test
  void anEmptiedKeyIsRefusedOnlyOnRequest() throws IOException {
    try (EmbeddedRedis strict = EmbeddedRedis.builder().refuseEmptiedKeys().start();
        Wire lenientWire = new Wire(server.port());
        Wire strictWire = new Wire(strict.port())) {
      assertThat(lenientWire.call("EVAL", POP_THEN_COUNT, "1", "k")).isEqualTo(":0|");
      assertThat(strictWire.call("EVAL", POP_THEN_COUNT, "1", "k"))
          .contains("non local key", "emptied");
    }
  }
}
