package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.testing.RecordedMetrics;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueueMetricsTest extends Fixture {
  private final RecordedMetrics metrics = new RecordedMetrics();

  @Test
  void everyRunIsCountedByItsOutcome() throws Exception {
    JobQueue<String> queue =
        JobQueue.builder(metered(redis.uri()), "mail", String.class)
            .attempts(2)
            .backoff(Duration.ZERO, Duration.ZERO)
            .build();
    queue.add("good");
    queue.poll(ofSeconds(30)).orElseThrow().release();
    queue.add("bad");

    closeLater(queue.work(1, job -> checkArgument(job.payload().equals("good"))));

    eventually().until(() -> queue.counts().pending() == 0);
    for (String outcome : List.of("completed", "retrying", "dead", "returned")) {
      assertThat(metrics.samples("queue.runs mail " + outcome)).as(outcome).hasSize(1);
    }
    assertThat(metrics.value("queue.jobs mail dead")).isEqualTo(1);
    assertThat(metrics.sum("batch.size merge")).isEqualTo(2);
    assertThat(metrics.sum("leases.lost job")).isZero();
  }

  @Test
  void depthAndAgeAreTheServersAndUnknownInAnOutage() throws Exception {
    FaultProxy proxy = proxy();
    JobQueue<String> queue =
        JobQueue.builder(metered(proxy.uri()), "mail", String.class).lease(ofSeconds(2)).build();
    queue.addAll(List.of("a", "b", "c"));
    queue.add("later", JobOptions.defaults().withDelay(Duration.ofHours(1)));
    assertThat(queue.poll(ofSeconds(30))).isPresent();

    eventually()
        .untilAsserted(
            () -> {
              assertThat(metrics.value("queue.jobs mail waiting")).isEqualTo(2);
              assertThat(metrics.value("queue.jobs mail delayed")).isEqualTo(1);
              assertThat(metrics.value("queue.jobs mail running")).isEqualTo(1);
              assertThat(metrics.value("queue.age.seconds mail")).isBetween(0.001, 600.0);
            });

    proxy.block();
    eventually().until(() -> Double.isNaN(metrics.value("queue.jobs mail waiting")));
    eventually().until(() -> metrics.sum("leases.lost job") == 1);
    proxy.heal();
  }

  @Test
  void aQueueForEachTenantGetsBoundedGaugesThatEndWithTheClient() {
    Recipes metered = metered(redis.uri());
    IntStream.range(0, 300).forEach(tenant -> JobQueue.of(metered, "t" + tenant, String.class));

    assertThat(metrics.meters()).filteredOn(meter -> meter.startsWith("queue.age")).hasSize(100);
    metered.close();
    assertThat(metrics.meters()).noneMatch(meter -> meter.startsWith("queue."));
  }

  private Recipes metered(URI uri) {
    return client(uri, builder -> builder.metrics(metrics));
  }
}
