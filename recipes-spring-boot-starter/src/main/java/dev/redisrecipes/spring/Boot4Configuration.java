package dev.redisrecipes.spring;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.Recipes;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What Spring Boot 4 has under other names than 3.5. */
@Configuration(proxyBeanMethods = false)
class Boot4Configuration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(DataRedisConnectionDetails.class)
  static class Details {
    @Bean
    RedisAddress.Source recipesConnectionDetails(ObjectProvider<DataRedisConnectionDetails> beans) {
      return () ->
          Optional.ofNullable(beans.getIfAvailable())
              .filter(details -> !RedisAddress.isFromProperties(details))
              .map(
                  details ->
                      servers(details)
                          .withLogin(details.getUsername(), details.getPassword())
                          .withTls(details.getSslBundle() != null, details.getSslBundle()));
    }

    private static RedisAddress servers(DataRedisConnectionDetails details) {
      var sentinel = details.getSentinel();
      if (sentinel != null) {
        return address(sentinel.getNodes(), sentinel.getDatabase())
            .watching(sentinel.getMaster(), sentinel.getUsername(), sentinel.getPassword());
      }
      var cluster = details.getCluster();
      if (cluster != null) {
        return address(cluster.getNodes(), 0);
      }
      var server = details.getStandalone();
      var replicated = details.getMasterReplica();
      if (replicated != null) {
        return address(
            replicated.getNodes().subList(0, 1), server == null ? 0 : server.getDatabase());
      }
      requireNonNull(server, "The connection details name no server");
      return address(
          List.of(new DataRedisConnectionDetails.Node(server.getHost(), server.getPort())),
          server.getDatabase());
    }

    private static RedisAddress address(List<DataRedisConnectionDetails.Node> nodes, int database) {
      return new RedisAddress(
          nodes.stream().map(node -> RedisAddress.host(node.host(), node.port())).toList(),
          database);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static class HealthCheck {
    @Bean
    @ConditionalOnEnabledHealthIndicator("recipes")
    @ConditionalOnMissingBean(name = "recipesHealthIndicator")
    HealthIndicator recipesHealthIndicator(Recipes recipes) {
      return () ->
          Ping.failure(recipes)
              .map(error -> Health.down().withDetail("error", error))
              .orElseGet(Health::up)
              .build();
    }
  }
}
