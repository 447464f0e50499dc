package dev.redisrecipes.benchmarks.locks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.Lease;
import java.util.concurrent.atomic.AtomicInteger;
import org.redisson.api.RPermitExpirableSemaphore;

/**
 * 16 threads share 4 permits. The peer's permits expire, as ours do, but are not granted in order.
 */
public final class Semaphore implements Scenario {
  private static final int PERMITS = 4;

  @Override
  public void run(Bench bench) throws InterruptedException {
    FairSemaphore ours = FairSemaphore.of(bench.recipes(), "permits", PERMITS);
    RPermitExpirableSemaphore theirs = bench.redisson().getPermitExpirableSemaphore("permits");
    checkState(theirs.trySetPermits(PERMITS));
    AtomicInteger inside = new AtomicInteger();
    Runnable body =
        () -> {
          checkState(inside.incrementAndGet() <= PERMITS, "Too many permits are out");
          inside.decrementAndGet();
        };
    bench.race(
        "16 threads, 4 permits",
        16,
        new Contender(
            "Recipes (fair)",
            thread ->
                () -> {
                  try (Lease unused = ours.acquire()) {
                    body.run();
                  }
                }),
        new Contender(
            "Redisson (expirable permits)",
            thread ->
                () -> {
                  String permit = theirs.acquire(15, SECONDS);
                  body.run();
                  theirs.release(permit);
                }));
  }
}
