package dev.redisrecipes.spring;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.time.Duration;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;

/** The server of {@link AutoConfigureEmbeddedRedis}, for a test to inject. */
public final class EmbeddedRedisControl {
  private final EmbeddedRedis server;
  private final BeanFactory beans;

  private EmbeddedRedisControl(EmbeddedRedis server, BeanFactory beans) {
    this.server = server;
    this.beans = beans;
  }

  /** Removes every key, even those written at start-up. The clock stays where it is. */
  public void clear() {
    server.flushAll();
    recheck();
  }

  /**
   * Moves the server's clock forward, and returns once every lease, waiter and worker has looked.
   */
  public void advanceClock(Duration by) {
    server.advanceClock(by);
    recheck();
  }

  /** For its address, and for injecting faults. */
  public EmbeddedRedis server() {
    return server;
  }

  private void recheck() {
    beans.getBeanProvider(Recipes.class).forEach(Recipes::recheck);
  }

  static void install(ConfigurableApplicationContext context) {
    EmbeddedRedis server = EmbeddedRedis.start();
    DefaultListableBeanFactory beans = (DefaultListableBeanFactory) context.getBeanFactory();
    // The first to be registered is the last to be destroyed, after its clients.
    beans.registerDisposableBean("embeddedRedis", server::close);
    beans.registerSingleton("embeddedRedis", new EmbeddedRedisControl(server, beans));
    EmbeddedRedisCustomizerFactory.redirect(context, server.host(), server.port());
  }
}
