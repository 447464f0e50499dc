package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.testing.RecordedMetrics;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LockMetricsTest extends Fixture {
  private final RecordedMetrics metrics = new RecordedMetrics();

  @Test
  void aLockForEachOrderAddsNoMeter() throws Exception {
    Recipes metered = client(redis.uri(), builder -> builder.metrics(metrics));
    DistributedLock.of(metered, "order:first").acquire().close();
    Set<String> meters = metrics.meters();

    for (int order = 0; order < 200; order++) {
      DistributedLock.of(metered, "order:" + order).acquire().close();
    }

    assertThat(metrics.meters()).isEqualTo(meters);
    assertThat(metrics.samples("lock.wait lock acquired")).hasSize(201);
    assertThat(metrics.samples("lock.hold lock")).hasSize(201).allMatch(nanos -> nanos > 0);
    assertThat(metrics.sum("leases.lost lock")).isZero();
  }

  @Test
  void aWaitThatEndsEmptyHandedIsTimed() throws Exception {
    Recipes metered = client(redis.uri(), builder -> builder.metrics(metrics));
    closeLater(FairSemaphore.of(recipes, "gpus", 1).acquire());

    assertThat(FairSemaphore.of(metered, "gpus", 1).tryAcquire(ofMillis(50))).isEmpty();

    assertThat(metrics.sum("lock.wait semaphore gave-up")).isGreaterThan(ofMillis(50).toNanos());
    assertThat(metrics.samples("lock.hold semaphore")).isEmpty();
  }

  @Test
  void anOutageCountsALostLeaseOnceAndAFailedWait() throws Exception {
    FaultProxy proxy = proxy();
    Recipes metered =
        client(proxy.uri(), builder -> builder.metrics(metrics).timeLimit(ofSeconds(1)));
    Lease lease = DistributedLock.builder(metered, "a").lease(ofSeconds(1)).build().acquire();

    proxy.block();
    assertThatThrownBy(DistributedLock.of(metered, "b")::tryAcquire)
        .isInstanceOf(RecipesException.class);
    eventually().until(() -> metrics.sum("leases.lost lock") > 0);
    proxy.heal();
    lease.close();

    assertThat(metrics.sum("leases.lost lock")).isEqualTo(1);
    assertThat(metrics.samples("lock.hold lock")).hasSize(1);
    assertThat(metrics.samples("lock.wait lock failed")).hasSize(1);
  }
}
