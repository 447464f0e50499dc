package dev.redisrecipes.locks;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.testing.Background;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class OperatorsTest extends LineFixture {
  @Test
  void holdersAndWaitersAreListedWithoutAWrite() throws Exception {
    DistributedLock lock = DistributedLock.of(recipes, "a");
    assertThat(lock.holders()).isEmpty();
    assertThat(lock.forceRelease()).isFalse();
    assertThat(keys()).isEmpty();
    Lease lease = lock.acquire();
    queue(lock::acquire);

    Participant holder = lock.holders().get(0);
    assertThat(holder.processId()).isEqualTo(ProcessHandle.current().pid());
    assertThat(holder.host()).isNotBlank();
    assertThat(holder.token()).isEqualTo(lease.token());
    assertThat(Duration.between(holder.since(), holder.expiresAt()))
        .isBetween(ofSeconds(15), ofSeconds(75));
    assertThat(lock.waiters())
        .singleElement()
        .satisfies(waiter -> assertThat(waiter.token()).isGreaterThan(lease.token()));
  }

  @Test
  void aForcedReleaseTellsTheHolderAndTheNextGrantWaitsForItsRelease() throws Exception {
    DistributedLock operator = DistributedLock.of(recipes, "a");
    Lease lease =
        DistributedLock.builder(client(), "a").lease(Duration.ofHours(1)).build().acquire();
    CountDownLatch told = new CountDownLatch(1);
    lease.onLost(told::countDown);
    Background<Lease> next = queue(operator::acquire);

    assertThat(operator.forceRelease(lease.token() - 1)).isFalse();
    assertThat(operator.forceRelease()).isTrue();

    assertThat(told.await(20, SECONDS)).isTrue();
    recipes.recheck();
    assertThat(next.isDone()).isFalse();
    assertThat(operator.holders()).singleElement().matches(Participant::revoked);
    lease.close();
    assertThat(next.join().isHeld()).isTrue();
  }

  @Test
  void aHolderThatIgnoresAForcedReleaseRunsOut() throws Exception {
    Lease hung = DistributedLock.builder(client(), "a").lease(SHORT_LEASE).build().acquire();
    DistributedLock operator = DistributedLock.of(recipes, "a");
    operator.forceRelease(hung.token());
    assertThat(operator.tryAcquire(ofSeconds(10))).isPresent();
    assertThat(hung.isHeld()).isFalse();
  }
}
