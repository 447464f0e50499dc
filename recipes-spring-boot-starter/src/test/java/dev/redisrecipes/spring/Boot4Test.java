package dev.redisrecipes.spring;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.queues.JobQueue;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

class Boot4Test extends Applications {
  @Test
  void aConnectionDetailsBeanOutranksTheProperties() {
    EmbeddedRedis other = closeLater(EmbeddedRedis.builder().password("p@ss").start());
    DataRedisConnectionDetails details =
        new DataRedisConnectionDetails() {
          @Override
          public String getPassword() {
            return "p@ss";
          }

          @Override
          public Standalone getStandalone() {
            return Standalone.of(other.host(), other.port(), 4);
          }
        };

    var context =
        start(application().initializers(bean(DataRedisConnectionDetails.class, details)));
    JobQueue.of(context.getBean(Recipes.class), "mail", String.class).add("hi");

    assertThat(keysOf(URI.create(other.uri() + "/4"))).contains("recipes:queue:{mail}");
  }

  @Test
  void healthFollowsTheServerAndShowsNoPassword() {
    EmbeddedRedis guarded = closeLater(EmbeddedRedis.builder().password("s3cret").start());
    HealthIndicator indicator =
        start(application(), "spring.data.redis.url=" + guarded.uri())
            .getBean(HealthIndicator.class);
    eventually().until(() -> indicator.health().getStatus().equals(Status.UP));

    guarded.inject(Fault.refuseConnections());
    guarded.inject(Fault.cutConnections());
    Health down = indicator.health();
    assertThat(down.getStatus()).isEqualTo(Status.DOWN);
    assertThat(down.toString()).contains(":" + guarded.port()).doesNotContain("s3cret");

    guarded.heal();
    eventually().until(() -> indicator.health().getStatus().equals(Status.UP));
    assertThat(
            start(application(), "management.health.recipes.enabled=false")
                .getBeansOfType(HealthIndicator.class))
        .isEmpty();
  }
}
