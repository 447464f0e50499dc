package dev.redisrecipes.spring;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.mock.env.MockEnvironment;
import redis.clients.jedis.Jedis;

/** The base of the starter's tests: a server, and applications on it that end with the test. */
abstract class Applications {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  final EmbeddedRedis server = closeLater(EmbeddedRedis.start());

  @ImportAutoConfiguration(RecipesAutoConfiguration.class)
  static class Starter {}

  @AfterEach
  final void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  /** Unless a test says otherwise, the application is on this test's server. */
  final SpringApplicationBuilder application(Class<?>... beans) {
    return new SpringApplicationBuilder(beans)
        .sources(Starter.class)
        .web(WebApplicationType.NONE)
        .environment(new MockEnvironment())
        .registerShutdownHook(false)
        .properties(
            // The shop may share this class path, and its settings must not apply.
            "spring.config.name=none",
            "spring.main.banner-mode=off",
            "logging.level.root=off",
            "spring.data.redis.host=" + server.host(),
            "spring.data.redis.port=" + server.port());
  }

  @CanIgnoreReturnValue
  final ConfigurableApplicationContext start(Class<?>... beans) {
    return start(application(beans));
  }

  @CanIgnoreReturnValue
  final ConfigurableApplicationContext start(
      SpringApplicationBuilder application, String... properties) {
    return closeLater(application.properties(properties).run());
  }

  static <T> ApplicationContextInitializer<GenericApplicationContext> bean(Class<T> type, T bean) {
    return context -> context.registerBean(type, () -> bean);
  }

  final Recipes client() {
    return closeLater(Recipes.connect(server.uri()));
  }

  final Set<String> keysOf(URI uri) {
    return closeLater(new Jedis(uri)).keys("*");
  }

  @CanIgnoreReturnValue
  final <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }
}
