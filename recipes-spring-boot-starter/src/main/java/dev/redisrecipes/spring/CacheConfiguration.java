package dev.redisrecipes.spring;

import dev.redisrecipes.Recipes;
import java.util.Map;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Takes caching on where it is enabled, and the application has neither chosen a provider nor set
 * one up: its lifetimes would be silently ignored.
 */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@ConditionalOnBean(name = "cacheInterceptor")
@ConditionalOnMissingBean(
    value = {CacheManager.class, org.springframework.cache.Cache.class},
    name = "cacheResolver",
    type = {
      "com.github.benmanes.caffeine.cache.Caffeine",
      "com.github.benmanes.caffeine.cache.CaffeineSpec",
      "javax.cache.CacheManager",
      "org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer",
      "org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer",
      "org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer",
      "org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer",
      "org.springframework.boot.cache.autoconfigure.JCacheManagerCustomizer",
      "org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer",
      "org.springframework.data.redis.cache.RedisCacheConfiguration"
    })
@Conditional(CacheConfiguration.NoProviderHasProperties.class)
class CacheConfiguration {
  /** Of {@code spring.cache.*}, only the names of the caches belong to no provider. */
  static final class NoProviderHasProperties implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return Binder.get(context.getEnvironment())
          .bind("spring.cache", Bindable.mapOf(String.class, Object.class))
          .orElse(Map.of())
          .keySet()
          .stream()
          .allMatch(key -> key.matches("(?i)cache[-_]?(names)?"));
    }
  }

  @Bean
  RecipesCacheManager cacheManager(Recipes recipes, RecipesProperties properties) {
    return new RecipesCacheManager(recipes, properties.cache());
  }

  /** Spring's advisor takes its interceptor by type, and so gets this one. */
  @Bean
  @Primary
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  TypedCacheInterceptor recipesCacheInterceptor(
      @Qualifier("cacheInterceptor") CacheInterceptor standard,
      ConfigurableListableBeanFactory beans) {
    return new TypedCacheInterceptor(standard, beans);
  }
}
