package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MultiLockTest extends LineFixture {
  @Test
  void callersThatNameLocksInAnyOrderNeitherDeadlockNorOverlap() throws Exception {
    List<Recipes> clients = List.of(recipes, client());
    int[] balances = new int[5];
    Background.inParallel(
        6,
        thread -> {
          Random random = new Random(thread);
          for (int i = 0; i < 60; i++) {
            int from = random.nextInt(5);
            int to = random.nextInt(5);
            try (MultiLease both =
                MultiLock.of(clients.get(thread % 2), "account" + from, "account" + to).acquire()) {
              int before = balances[from];
              assertThat(both.token("account" + to)).isPositive();
              LockSupport.parkNanos(50_000);
              balances[from] = before - 1;
              balances[to]++;
            }
          }
        });
    assertThat(IntStream.of(balances).sum()).isZero();
    awaitNoKeys();
  }

  @Test
  void aCallerThatGivesUpKeepsNone() throws Exception {
    DistributedLock.of(recipes, "c").acquire();
    MultiLock all = MultiLock.of(recipes, "c", "a", "b");
    assertThat(all.tryAcquire()).isEmpty();
    assertThat(all.tryAcquire(ofMillis(50))).isEmpty();
    Background<MultiLease> waiter = Background.start(all::acquire);
    eventually().until(() -> requests() == 4);
    waiter.interrupt();
    assertThatThrownBy(waiter::join).isInstanceOf(InterruptedException.class);
    eventually().until(() -> requests() == 1);
  }

  @Test
  void aLockLostDuringTheWaitIsTakenAgainAndOneLostLaterLosesAll() throws Exception {
    DistributedLock a = DistributedLock.of(recipes, "a");
    Lease blocker = DistributedLock.of(recipes, "b").acquire();
    Background<MultiLease> waiter = Background.start(MultiLock.of(recipes, "a", "b")::acquire);
    eventually().until(() -> requests() == 3);
    long revoked = a.holders().get(0).token();
    a.forceRelease();
    recipes.recheck();
    blocker.close();
    MultiLease both = waiter.join();
    assertThat(both.token("a")).isGreaterThan(revoked);

    CountDownLatch told = new CountDownLatch(1);
    both.onLost(told::countDown);
    a.forceRelease();
    told.await();
    assertThat(both.isHeld()).isFalse();
    assertThatThrownBy(() -> both.token("z")).hasMessageContaining("'z'");
    assertThatThrownBy(() -> MultiLock.of(recipes)).hasMessageContaining("count of names");
  }
}
