package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.PriorityOrdered;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.ClassUtils;

/**
 * Acts on {@link AutoConfigureEmbeddedRedis}. Every test loads it, even without the server's jar.
 */
final class EmbeddedRedisCustomizerFactory implements ContextCustomizerFactory {
  private static final Pattern OTHER_SERVERS =
      Pattern.compile(
          "spring\\.data\\.redis\\.(url|username|password|database|(ssl|cluster|sentinel|masterreplica)(\\..*)?)");

  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
    if (!TestContextAnnotationUtils.hasAnnotation(testClass, AutoConfigureEmbeddedRedis.class)) {
      return null;
    }
    checkState(
        ClassUtils.isPresent("dev.redisrecipes.embedded.EmbeddedRedis", testClass.getClassLoader()),
        "@AutoConfigureEmbeddedRedis needs dev.redisrecipes:server-embedded as a test dependency");
    return new Customizer();
  }

  /**
   * Points the recipes at a server, and also whatever else reads Boot's properties, such as
   * Lettuce.
   */
  static void redirect(ConfigurableApplicationContext context, String host, int port) {
    RedisAddress address = new RedisAddress(List.of(RedisAddress.host(host, port)), 0);
    context.getBeanFactory().registerSingleton("embeddedRedisAddress", new FirstChoice(address));
    TestPropertyValues.of("spring.data.redis.host=" + host, "spring.data.redis.port=" + port)
        .applyTo(context.getEnvironment(), TestPropertyValues.Type.MAP, "embeddedRedis");
    context
        .getBeanFactory()
        .registerSingleton(
            "embeddedRedisBinding",
            (ConfigurationPropertiesBindHandlerAdvisor) WithoutOtherServers::new);
  }

  /** All are equal, so that tests share a context. */
  private record Customizer() implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      EmbeddedRedisControl.install(context);
    }
  }

  private record FirstChoice(RedisAddress address) implements RedisAddress.Source, PriorityOrdered {
    @Override
    public Optional<RedisAddress> find() {
      return Optional.of(address);
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }
  }

  /** A property can be overridden but not unset, and a cluster's nodes outrank any host. */
  private static final class WithoutOtherServers extends AbstractBindHandler {
    WithoutOtherServers(BindHandler parent) {
      super(parent);
    }

    @Override
    public <T> @Nullable Bindable<T> onStart(
        ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
      return OTHER_SERVERS.matcher(name.toString()).matches()
          ? null
          : super.onStart(name, target, context);
    }
  }
}
