package dev.redisrecipes.spring;

import dev.redisrecipes.Recipes;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;

/** Takes caching on where it is enabled and the application has chosen no provider. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@ConditionalOnBean(name = "cacheInterceptor")
@ConditionalOnMissingBean(value = CacheManager.class, name = "cacheResolver")
@ConditionalOnExpression("'${spring.cache.type:}'.isEmpty()")
class CacheConfiguration {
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
