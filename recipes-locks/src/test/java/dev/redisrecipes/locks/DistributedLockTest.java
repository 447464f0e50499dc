package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ChildJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

class DistributedLockTest extends LineContract {
  @Override
  Gate gate(Recipes client, Duration lease) {
    DistributedLock lock = DistributedLock.builder(client, "invoice:42").lease(lease).build();
    return new Gate(lock::acquire, lock::tryAcquire, lock::tryAcquire);
  }

  @Test
  void tasksAndTheLockViewAreReentrantAcrossHandles() throws Exception {
    Lock view = DistributedLock.of(recipes, "a").asLock();
    view.lock();
    try {
      long token =
          DistributedLock.of(recipes, "a")
              .call(
                  outer ->
                      DistributedLock.of(recipes, "a")
                          .call(inner -> inner.token() - outer.token()));
      assertThat(token).isZero();
      assertThat(Background.start(view::tryLock).join()).isFalse();
      assertThat(DistributedLock.of(recipes, "a").tryAcquire()).isEmpty();
      assertThat(DistributedLock.of(client(), "a").tryRun(ofMillis(10), lease -> {})).isFalse();
    } finally {
      view.unlock();
    }
    assertThatThrownBy(view::unlock).isInstanceOf(IllegalMonitorStateException.class);
    awaitNoKeys();
  }

  @Test
  void aTaskThatThrowsReleases() {
    assertThatThrownBy(
            () ->
                DistributedLock.of(recipes, "a")
                    .run(
                        lease -> {
                          throw new IOException("mine");
                        }))
        .isInstanceOf(IOException.class);
    awaitNoKeys();
  }

  @Test
  void theUninterruptibleFormKeepsItsPlaceAndTheInterrupt() throws Exception {
    DistributedLock lock = DistributedLock.of(recipes, "a");
    Lease first = lock.acquire();
    Background<Boolean> waiter =
        queue(
            () -> {
              lock.asLock().lock();
              return Thread.currentThread().isInterrupted();
            });
    Background<Lease> behind = queue(lock::acquire);
    waiter.interrupt();
    first.close();
    assertThat(waiter.join()).isTrue();
    assertThat(behind.isDone()).isFalse();
  }

  @Test
  void theLongestHoldEndsALeaseAndItsTaskLearnsIt() {
    DistributedLock lock = DistributedLock.builder(recipes, "a").longestHold(ofMillis(200)).build();
    assertThatThrownBy(
            () ->
                lock.run(
                    stuck -> {
                      try (Lease next =
                          DistributedLock.of(recipes, "a")
                              .tryAcquire(ofSeconds(10))
                              .orElseThrow()) {
                        assertThat(stuck.isHeld()).isFalse();
                        assertThat(next.token()).isGreaterThan(stuck.token());
                      }
                      CountDownLatch told = new CountDownLatch(1);
                      stuck.onLost(told::countDown);
                      told.await();
                    }))
        .isInstanceOf(LeaseLostException.class);
  }

  @Test
  void everyLongestHoldReleasesEvenWhenItMeetsARenewal() throws Exception {
    for (int i = 0; i < 300; i++) {
      DistributedLock.builder(recipes, "a" + i)
          .lease(ofSeconds(3))
          .longestHold(ofMillis(750 + i))
          .build()
          .acquire();
    }
    awaitNoKeys();
  }

  @Test
  void anHeirLearnsAtOnceThatRedisHasLostTheLine() throws Exception {
    DistributedLock lock = DistributedLock.builder(recipes, "a").lease(Duration.ofHours(1)).build();
    Lease first = lock.acquire();
    Background<Lease> waiter = queue(lock::acquire);
    keys().forEach(jedis::del);
    first.close();
    Lease heir = waiter.join();
    eventually().until(() -> !heir.isHeld() || requests() == 1);
  }

  @Test
  void aCallbackMayCloseItsClient() throws Exception {
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    DistributedLock.builder(recipes, "a")
        .longestHold(ofMillis(1))
        .build()
        .acquire()
        .onLost(
            () -> {
              recipes.close();
              interrupted.complete(Thread.currentThread().isInterrupted());
            });
    assertThat(interrupted.get()).isFalse();
  }

  @Test
  void aSlowCallbackHoldsUpNoRenewal() throws Exception {
    CountDownLatch done = new CountDownLatch(1);
    Lease renewing = DistributedLock.builder(recipes, "b").lease(SHORT_LEASE).build().acquire();
    DistributedLock.builder(recipes, "a")
        .longestHold(ofMillis(1))
        .build()
        .acquire()
        .onLost(() -> Uninterruptibles.awaitUninterruptibly(done));
    holdsFor(SHORT_LEASE.plusMillis(300), renewing::isHeld);
    done.countDown();
  }

  @Test
  void anyNameIsALockOfItsOwn() throws Exception {
    for (String name :
        List.of(
            "a",
            "A",
            " a",
            "{a}",
            "%7Ba%7D",
            "}",
            "{}",
            "a\r\n",
            "华为",
            "é",
            "e\u0301",
            "*",
            "x".repeat(1024))) {
      assertThat(DistributedLock.of(recipes, name).tryAcquire()).as(name).isPresent();
    }
  }

  @Test
  void badSettingsAreRefusedAtOnce() {
    assertThatThrownBy(() -> DistributedLock.of(recipes, "")).hasMessage("The name is empty");
    assertThatThrownBy(() -> DistributedLock.builder(recipes, "a").lease(Duration.ZERO))
        .hasMessage("The lease must be from 100 ms to 365 d, but is 0 s");
    assertThatThrownBy(() -> DistributedLock.builder(recipes, "a").longestHold(ofSeconds(-1)))
        .hasMessageContaining("longest hold");
  }

  @Test
  void aLongLineDrainsInOrderOfItsTokens() throws Exception {
    List<Recipes> clients = List.of(recipes, client());
    Lease first = DistributedLock.of(recipes, "a").acquire();
    List<Long> tokens = new ArrayList<>();
    Background<Boolean> all =
        Background.start(
            () -> {
              Background.inParallel(
                  600,
                  i ->
                      DistributedLock.of(clients.get(i % 2), "a")
                          .run(lease -> tokens.add(lease.token())));
              return true;
            });
    eventually().until(() -> requests() == 601);
    first.close();
    all.join();
    assertThat(tokens).hasSize(600).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void aKilledHoldersJvmCostsOneLease() throws Exception {
    try (ChildJvm holder = new ChildJvm(Holder.class, redis.uri().toString(), redis.namespace())) {
      long deadToken = Long.parseLong(holder.readLine());
      Background<Lease> waiter = queue(DistributedLock.of(recipes, "a")::acquire);
      holdsFor(SHORT_LEASE.plusMillis(300), () -> !waiter.isDone());
      holder.kill();
      eventually().atMost(SHORT_LEASE.multipliedBy(4)).until(waiter::isDone);
      assertThat(waiter.join().token()).isGreaterThan(deadToken);
    }
  }

  static final class Holder {
    public static void main(String[] arguments) throws Exception {
      Recipes recipes = Recipes.builder().namespace(arguments[1]).connect(arguments[0]);
      System.out.println(
          DistributedLock.builder(recipes, "a").lease(SHORT_LEASE).build().acquire().token());
      ChildJvm.waitForParent();
    }
  }
}
