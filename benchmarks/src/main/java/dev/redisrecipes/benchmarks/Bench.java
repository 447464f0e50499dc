package dev.redisrecipes.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.embedded.junit.TestRedis;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

/** A scenario's server, and clients that are closed when it ends. */
public final class Bench implements AutoCloseable {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final URI uri;
  private final boolean quick;
  private final Jedis admin;

  /**
   * The server is a value of {@link TestRedis#PROPERTY}. A quick run is only for trying things out.
   */
  Bench(String server, boolean withReplica, boolean quick) {
    this.uri = closeLater(TestRedis.start(server)).uri();
    this.quick = quick;
    this.admin = closeLater(new Jedis(uri, 60_000));
    if (withReplica) {
      closeLater(RedisProcess.start("replicaof " + uri.getHost() + " " + uri.getPort()));
      admin.del("benchmark");
      admin.setex("benchmark", 1, "");
      checkState(admin.waitReplicas(1, 30_000) == 1, "The replica did not attach");
    }
  }

  public URI uri() {
    return uri;
  }

  /** A connection for setting up and for reading {@code INFO}. */
  public Jedis admin() {
    return admin;
  }

  public boolean isQuick() {
    return quick;
  }

  public Recipes recipes() {
    return closeLater(Recipes.connect(uri));
  }

  /** Plain Jedis, with a connection for each of this many threads. */
  public RedisClient jedis(int threads) {
    return closeLater(pooled(uri, threads));
  }

  static RedisClient pooled(URI uri, int threads) {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(threads);
    pool.setMaxIdle(threads);
    return RedisClient.builder().hostAndPort(uri.getHost(), uri.getPort()).poolConfig(pool).build();
  }

  public RedissonClient redisson() {
    Config config = new Config();
    config.useSingleServer().setAddress(uri.toString());
    RedissonClient client = Redisson.create(config);
    opened.push(client::shutdown);
    return client;
  }

  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Prints each contender's figures and our ratio to the best peer, and returns its median. */
  @CanIgnoreReturnValue
  public double race(String title, int threads, Contender ours, Contender... peers)
      throws InterruptedException {
    return new Race(this, threads, Lists.asList(ours, peers), Race.Pace.of(threads, quick))
        .run(title);
  }

  /** A numeric field of {@code INFO}, or 0 if the server lacks it. */
  public double info(String section, String field) {
    return admin
        .info(section)
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .mapToDouble(line -> Double.parseDouble(line.substring(field.length() + 1)))
        .sum();
  }

  public double redisCpuSeconds() {
    return info("cpu", "used_cpu_sys") + info("cpu", "used_cpu_user");
  }

  String describe() {
    String version =
        admin
            .info("server")
            .lines()
            .filter(line -> line.startsWith("redis_version:"))
            .findFirst()
            .orElse("")
            .replace("redis_version:", "Redis ");
    return String.format(
        Locale.ROOT,
        "%s with %.0f replicas, Java %d, %d cores%s",
        version,
        info("replication", "connected_slaves"),
        Runtime.version().feature(),
        Runtime.getRuntime().availableProcessors(),
        quick ? " (quick run)" : "");
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }
}
