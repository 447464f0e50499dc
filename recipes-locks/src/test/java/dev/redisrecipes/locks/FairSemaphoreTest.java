package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairSemaphoreTest extends LineContract {
  @Override
  Gate gate(Recipes client, Duration lease) {
    FairSemaphore semaphore = FairSemaphore.builder(client, "gpus", 3).lease(lease).build();
    return new Gate(
        () -> semaphore.acquire(2),
        () -> semaphore.tryAcquire(2),
        wait -> semaphore.tryAcquire(2, wait));
  }

  @Test
  void smallRequestsWaitBehindALargeOne() throws Exception {
    FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 4);
    Lease one = gpus.acquire();
    Background<Lease> large = queue(() -> gpus.acquire(4));
    assertThat(gpus.available()).isEqualTo(3);
    assertThat(gpus.tryAcquire()).isEmpty();
    List<Background<Lease>> small = List.of(queue(gpus::acquire), queue(() -> gpus.acquire(3)));
    one.close();
    Lease all = large.join();
    assertThat(gpus.holders()).map(Participant::permits).containsExactly(4);
    assertThat(gpus.waiters()).map(Participant::permits).containsExactly(1, 3);
    all.close();
    assertThat(small.get(0).join().token()).isLessThan(small.get(1).join().token());
  }

  @Test
  void aLargeRequestThatGivesUpLetsThoseBehindItIn() throws Exception {
    FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 4);
    gpus.acquire();
    Background<Lease> large = queue(() -> gpus.acquire(4));
    Background<Lease> small = queue(gpus::acquire);
    large.interrupt();
    assertThat(small.join().isHeld()).isTrue();
  }

  @Test
  void aStoredLimitAppliesToEveryHandleWhilePermitsAreOut() throws Exception {
    FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 2);
    FairSemaphore operator = FairSemaphore.of(client(), "gpus", 100);
    Lease two = gpus.acquire(2);
    Background<Lease> admitted = queue(gpus::acquire);
    operator.setLimit(3);
    Lease third = admitted.join();
    Background<Lease> tooLarge = queue(() -> gpus.acquire(3));

    operator.setLimit(1);

    assertThatThrownBy(tooLarge::join)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("3 permits", "is 1");
    two.close();
    assertThat(third.isHeld()).isTrue();
    assertThat(operator.tryAcquire()).isEmpty();
    third.close();
    assertThat(operator.limit()).isEqualTo(1);
    assertThat(keys())
        .filteredOn(key -> key.contains(":semaphore:"))
        .singleElement()
        .satisfies(key -> assertThat(jedis.pttl(key)).isEqualTo(-1));
    operator.clearLimit();
    assertThat(gpus.limit()).isEqualTo(2);
    awaitNoKeys();
  }

  @Test
  void aMuchHigherLimitAdmitsEveryoneAtOnce() throws Exception {
    FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 1);
    IntStream.range(0, 300).forEach(i -> Background.start(gpus::acquire));
    eventually().until(() -> requests() == 300);
    gpus.setLimit(300);
    assertThat(gpus.holders()).hasSize(300);
  }

  @Test
  void aKilledHoldersPermitReturnsAndItsLateReleaseAddsNone() throws Exception {
    FaultProxy proxy = proxy();
    Lease cutOff =
        FairSemaphore.builder(client(proxy.uri()), "gpus", 2).lease(SHORT_LEASE).build().acquire();
    FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 2);
    proxy.block();
    Lease both = gpus.acquire(2);
    proxy.heal();
    cutOff.close();
    assertThat(gpus.tryAcquire()).isEmpty();
    assertThat(gpus.holders()).map(Participant::token).containsExactly(both.token());
  }

  @Test
  void oneHolderCanBeForcedOut() throws Exception {
    FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 2);
    Lease spared = gpus.acquire();
    Lease chosen = gpus.acquire();
    assertThat(gpus.forceRelease(chosen.token())).isTrue();
    eventually().until(() -> !chosen.isHeld());
    assertThat(spared.isHeld()).isTrue();
  }

  @Test
  void badCountsAreRefusedAtOnce() {
    assertThatThrownBy(() -> FairSemaphore.of(recipes, "gpus", 0))
        .hasMessageContaining("limit must be from 1");
    assertThatThrownBy(() -> FairSemaphore.of(recipes, "gpus", 4).acquire(0))
        .hasMessageContaining("count of permits");
    assertThatThrownBy(() -> FairSemaphore.of(recipes, "gpus", 4).acquire(5))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("5 permits", "is 4");
    assertThat(keys()).isEmpty();
  }
}
