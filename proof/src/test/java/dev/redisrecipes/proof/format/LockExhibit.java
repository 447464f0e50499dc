package dev.redisrecipes.proof.format;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.Candidacy;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.DistributedReadWriteLock;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.LeaderElection;
import dev.redisrecipes.locks.RateLimiter;
import dev.redisrecipes.locks.RunOnce;
import dev.redisrecipes.testing.Background;
import java.time.Duration;

final class LockExhibit implements Exhibit {
  private static final Duration LEASE = ofMinutes(30);

  @Override
  public void write(Recipes recipes) throws Exception {
    DistributedLock lock = DistributedLock.builder(recipes, "invoice").lease(LEASE).build();
    assertThat(lock.acquire().isHeld()).isTrue();
    Background.start(lock::acquire);
    eventually().until(() -> lock.waiters().size() == 1);

    FairSemaphore gpus = FairSemaphore.builder(recipes, "gpus", 4).lease(LEASE).build();
    gpus.setLimit(6);
    assertThat(gpus.acquire(2).isHeld()).isTrue();
    assertThat(
            DistributedReadWriteLock.builder(recipes, "catalog")
                .lease(LEASE)
                .build()
                .readLock()
                .acquire()
                .isHeld())
        .isTrue();

    Candidacy candidacy =
        LeaderElection.builder(recipes, "chair").lease(LEASE).build().stand("pod é", token -> {});
    eventually().until(candidacy::isLeader);
    assertThat(RunOnce.of(recipes, "report").run(StorageFormatTest.THEN, lease -> {})).isTrue();
    assertThat(limiter(recipes).tryAcquire("ada", 7).allowed()).isTrue();
  }

  @Override
  public void open(Recipes recipes) throws Exception {
    DistributedLock lock = DistributedLock.of(recipes, "invoice");
    assertThat(lock.holders()).hasSize(1);
    assertThat(lock.waiters()).hasSize(1);
    assertThat(lock.tryAcquire()).isEmpty();
    assertThat(FairSemaphore.of(recipes, "gpus", 4).available()).isEqualTo(4);
    assertThat(DistributedReadWriteLock.of(recipes, "catalog").writeLock().tryAcquire()).isEmpty();
    assertThat(LeaderElection.of(recipes, "chair").leader().orElseThrow().name())
        .isEqualTo("pod é");
    assertThat(RunOnce.of(recipes, "report").lastTick()).contains(StorageFormatTest.THEN);
    assertThat(limiter(recipes).tryAcquire("ada").remaining()).isEqualTo(2);
  }

  @Override
  public void openLater(Recipes recipes) throws Exception {
    assertThat(DistributedLock.of(recipes, "invoice").tryAcquire()).isPresent();
    assertThat(FairSemaphore.of(recipes, "gpus", 4).available()).isEqualTo(6);
  }

  private static RateLimiter limiter(Recipes recipes) {
    return RateLimiter.of(recipes, "api", 10, Duration.ofDays(1));
  }
}
