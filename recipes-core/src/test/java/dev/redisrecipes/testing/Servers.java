package dev.redisrecipes.testing;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.embedded.junit.RedisProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import redis.clients.jedis.Jedis;

/** Real servers on loopback that end together, and the things that tests do to them. */
public class Servers implements AutoCloseable {
  private final List<RedisProcess> started = new ArrayList<>();

  public RedisProcess start(String... configuration) {
    List<String> lines = new ArrayList<>(List.of("repl-diskless-sync-delay 0"));
    lines.addAll(List.of(configuration));
    RedisProcess server = RedisProcess.start(RedisProcess.executable(), lines);
    started.add(server);
    return server;
  }

  /** Starts a replica, and returns once it confirms writes. */
  @CanIgnoreReturnValue
  public RedisProcess startReplicaOf(RedisProcess primary) {
    RedisProcess replica = start("replicaof 127.0.0.1 " + primary.port());
    awaitReplicating(primary, replica);
    return replica;
  }

  public static void awaitReplicating(RedisProcess primary, RedisProcess replica) {
    eventually()
        .until(
            () ->
                ask(primary, jedis -> jedis.info("replication"))
                    .contains("port=" + replica.port() + ",state=online"));
    // The stream starts only at the replica's first acknowledgement. Flushing a spare database or
    // an
    // empty cluster node gives it something to carry.
    try (Jedis jedis = new Jedis(primary.uri())) {
      if (jedis.info("cluster").contains("cluster_enabled:0")) {
        jedis.select(15);
      }
      jedis.flushDB();
      long online =
          jedis.info("replication").lines().filter(line -> line.contains("state=online")).count();
      eventually().until(() -> jedis.waitReplicas((int) online, 100) >= online);
    }
  }

  @CanIgnoreReturnValue
  public static <T> T ask(RedisProcess server, Function<Jedis, T> question) {
    try (Jedis jedis = new Jedis(server.uri())) {
      return question.apply(jedis);
    }
  }

  public static boolean isPrimary(RedisProcess server) {
    return ask(server, jedis -> jedis.info("replication")).contains("role:master");
  }

  /** Freezes a server, which keeps its connections open. */
  public static void pause(RedisProcess server) {
    signal("STOP", server.pid());
  }

  public static void resume(RedisProcess server) {
    signal("CONT", server.pid());
  }

  public static void signal(String name, long pid) {
    try {
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid)
                  .start()
                  .onExit()
                  .join()
                  .exitValue())
          .isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    started.forEach(RedisProcess::close);
  }
}
