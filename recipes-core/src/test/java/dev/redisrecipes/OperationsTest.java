package dev.redisrecipes;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Meters;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Metrics, usage and the health check. */
class OperationsTest extends Fixture {
  private final MeterRegistry registry = new SimpleMeterRegistry();

  @Test
  void retriesAndPipelinesReachMicrometer() {
    FaultProxy proxy = proxy();
    Tally tally = Tally.of(metered(proxy.uri()));
    tally.add();
    proxy.dropReplyTo("EVALSHA");

    assertThat(tally.add()).isEqualTo(2);
    assertThat(
            registry.get("recipes.retries").tag("namespace", redis.namespace()).counter().count())
        .isPositive();
    assertThat(registry.get("recipes.batch.size").tag("stage", "pipeline").summary().totalAmount())
        .isGreaterThanOrEqualTo(3);
  }

  @Test
  void aTagHasAHundredValuesAndOneForTheRest() {
    Meters meters = metered(redis.uri()).backend().meters();
    for (int tenant = 0; tenant < 1000; tenant++) {
      meters.timer("visits", "tenant", "t" + tenant).accept(2_000_000);
    }

    assertThat(registry.get("recipes.visits").timers()).hasSize(101);
    assertThat(
            registry.get("recipes.visits").tag("tenant", "(other)").timer().totalTime(MILLISECONDS))
        .isEqualTo(1800);
  }

  @Test
  void aClientThatReplacesAnotherTakesItsGaugesOver() {
    Recipes old = metered(redis.uri());
    old.backend().meters().gauge("level", () -> 1);
    Recipes replacement = metered(redis.uri());
    replacement.backend().meters().gauge("level", () -> 2);

    old.close();
    assertThat(registry.get("recipes.level").gauge().value()).isEqualTo(2);
    replacement.close();
    assertThat(registry.find("recipes.level").gauges()).isEmpty();
  }

  @Test
  void usageAddsUpEachKindOfThisNamespaceAlone() {
    Backend backend = recipes.backend();
    IntStream.range(0, 600).forEach(i -> jedis.set(backend.key("small", "n" + i).toString(), "x"));
    jedis.set(backend.key("large", "n").part("body").toString(), "x".repeat(100_000));
    Tally.of(client(redis.uri(), builder -> builder.namespace(redis.namespace() + ":inner")))
        .addWithoutReceipt();

    SortedMap<String, Usage> usage = recipes.usage();

    assertThat(usage).containsOnlyKeys("large", "small");
    assertThat(usage.get("small").keys()).isEqualTo(600);
    assertThat(usage.get("large").keys()).isEqualTo(1);
    assertThat(usage.get("large").bytes()).isBetween(100_000L, 200_000L);
  }

  @Test
  void pingFailsDuringAnOutageAndNoLonger() {
    FaultProxy proxy = proxy();
    Recipes client = client(proxy.uri());
    client.ping(ofSeconds(5));

    proxy.block();
    assertThatThrownBy(() -> client.ping(ofMillis(100))).isInstanceOf(UnavailableException.class);
    proxy.heal();
    client.ping(ofSeconds(5));
    assertThat(keys()).isEmpty();
  }

  private Recipes metered(URI uri) {
    return client(uri, builder -> builder.metrics(Metrics.micrometer(() -> registry)));
  }
}
