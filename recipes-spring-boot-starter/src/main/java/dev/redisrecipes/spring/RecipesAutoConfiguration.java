package dev.redisrecipes.spring;

import dev.redisrecipes.Metrics;
import dev.redisrecipes.Recipes;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Makes the {@link Recipes} bean and everything around it, on Spring Boot 3.5 and 4. */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
    })
@EnableConfigurationProperties(RecipesProperties.class)
@Import({Boot3Configuration.class, Boot4Configuration.class, CacheConfiguration.class})
public final class RecipesAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  Recipes recipes(
      RecipesProperties properties,
      ObjectProvider<RedisAddress.Source> addresses,
      ObjectProvider<RecipesCustomizer> customizers,
      ObjectProvider<SslBundles> bundles,
      ApplicationContext context) {
    Recipes.Builder builder = Recipes.builder();
    properties.applyTo(builder);
    if (properties.codec() == RecipesProperties.JsonLibrary.JACKSON) {
      builder.codec(JacksonCodecs.from(context));
    }
    RedisAddress address =
        addresses
            .orderedStream()
            .flatMap(source -> source.find().stream())
            .findFirst()
            .orElseGet(() -> ServerProperties.in(context.getEnvironment()).toAddress(bundles));
    address.secure(builder);
    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    return builder.connect(address.uri());
  }

  @Bean
  JobListeners recipesJobListeners(
      ConfigurableListableBeanFactory beans, Recipes recipes, RecipesProperties properties) {
    return new JobListeners(beans, recipes, properties.workers());
  }

  @Bean
  static BeanFactoryPostProcessor recipesTickSchedulingInstaller() {
    return TickScheduling::install;
  }

  @Bean
  SmartInitializingSingleton recipesTickCheck(ConfigurableListableBeanFactory beans) {
    return () -> TickScheduling.checkAll(beans);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class MetricsConfiguration {
    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    RecipesCustomizer recipesMetrics(ObjectProvider<MeterRegistry> registries) {
      return builder ->
          registries.ifUnique(registry -> builder.metrics(Metrics.micrometer(() -> registry)));
    }
  }
}
