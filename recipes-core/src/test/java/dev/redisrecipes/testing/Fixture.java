package dev.redisrecipes.testing;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.junit.RedisTest;
import dev.redisrecipes.embedded.junit.TestRedis;
import java.io.IOException;
import java.net.URI;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.Jedis;

/**
 * The base of a recipe's tests: the chosen server, a namespace on it, and clients that end with the
 * test.
 */
@RedisTest
@ExtendWith(VirtualTests.class)
public abstract class Fixture {
  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

  private Access access;
  protected TestRedis redis;

  /** A client with the default settings. */
  protected Recipes recipes;

  /** For looking at what is stored. */
  protected Jedis jedis;

  @BeforeEach
  final void connect(TestRedis given) throws IOException {
    redis = given;
    jedis = closeLater(new Jedis(redis.uri()));
    access = new Access(redis, jedis);
    recipes = client();
  }

  @AfterEach
  final void closeAll() throws Exception {
    Thread.interrupted();
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  /** Another client, as a second process would have. */
  protected final Recipes client() {
    return client(redis.uri());
  }

  protected final Recipes client(URI uri) {
    return client(uri, builder -> builder);
  }

  protected final Recipes client(URI uri, UnaryOperator<Recipes.Builder> settings) {
    return closeLater(
        access.connect(settings.apply(Recipes.builder().namespace(redis.namespace())), uri));
  }

  protected final FaultProxy proxy() {
    return closeLater(access.newProxy());
  }

  /** The keys of this test. */
  protected final Set<String> keys() {
    return jedis.keys(redis.namespace() + ":*");
  }

  @CanIgnoreReturnValue
  protected final <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }
}
