package dev.redisrecipes.spring;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.Recipes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What Spring Boot 3.5 has under other names than 4. */
@Configuration(proxyBeanMethods = false)
class Boot3Configuration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(RedisConnectionDetails.class)
  static class Details {
    @Bean
    RedisAddress.Source recipesConnectionDetails(ObjectProvider<RedisConnectionDetails> beans) {
      return () ->
          Optional.ofNullable(beans.getIfAvailable())
              .filter(details -> !RedisAddress.isFromProperties(details))
              .map(
                  details ->
                      servers(details).withLogin(details.getUsername(), details.getPassword()));
    }

    private static RedisAddress servers(RedisConnectionDetails details) {
      var sentinel = details.getSentinel();
      if (sentinel != null) {
        return address(sentinel.getNodes(), sentinel.getDatabase(), sentinel.getSslBundle())
            .watching(sentinel.getMaster(), sentinel.getUsername(), sentinel.getPassword());
      }
      var cluster = details.getCluster();
      if (cluster != null) {
        return address(cluster.getNodes(), 0, cluster.getSslBundle());
      }
      var server = requireNonNull(details.getStandalone(), "The connection details name no server");
      return address(
          List.of(new RedisConnectionDetails.Node(server.getHost(), server.getPort())),
          server.getDatabase(),
          server.getSslBundle());
    }

    private static RedisAddress address(
        List<RedisConnectionDetails.Node> nodes, int database, @Nullable SslBundle bundle) {
      return new RedisAddress(
              nodes.stream().map(node -> RedisAddress.host(node.host(), node.port())).toList(),
              database)
          .withTls(bundle != null, bundle);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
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
