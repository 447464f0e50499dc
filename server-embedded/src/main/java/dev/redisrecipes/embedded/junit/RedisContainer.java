package dev.redisrecipes.embedded.junit;

import java.net.URI;
import org.testcontainers.containers.GenericContainer;

/** The only class that needs Testcontainers on the class path. */
final class RedisContainer {
  private static final int PORT = 6379;

  private RedisContainer() {}

  static TestRedis start(String image) {
    GenericContainer<?> container = new GenericContainer<>(image).withExposedPorts(PORT);
    container.start();
    return new TestRedis(
        URI.create("redis://" + container.getHost() + ":" + container.getMappedPort(PORT)),
        container::stop,
        null);
  }
}
