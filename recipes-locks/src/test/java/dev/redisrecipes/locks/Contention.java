package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.Background;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Threads that fight for one lock through a fault, and record anything that breaks its promises.
 */
final class Contention implements AutoCloseable {
  private final AtomicLongArray turns;
  private final Background<Boolean> running;
  private volatile boolean stopped;
  private Lease latest;

  Contention(List<Recipes> clients) {
    turns = new AtomicLongArray(2 * clients.size());
    running =
        Background.start(
            () -> {
              Background.inParallel(
                  turns.length(),
                  thread ->
                      takeTurns(
                          thread,
                          DistributedLock.builder(clients.get(thread / 2), "hot")
                              .lease(ofSeconds(4))
                              .build()));
              return true;
            });
    awaitProgress();
  }

  void awaitProgress() {
    long[] before = IntStream.range(0, turns.length()).mapToLong(turns::get).toArray();
    eventually()
        .until(
            () ->
                running.isDone()
                    || IntStream.range(0, before.length)
                        .allMatch(i -> turns.get(i) > before[i] + 10));
  }

  void stopAndCheck() throws Exception {
    awaitProgress();
    stopped = true;
    running.join();
  }

  @Override
  public void close() {
    stopped = true;
  }

  private void takeTurns(int thread, DistributedLock lock) throws InterruptedException {
    while (!stopped) {
      try (Lease lease = lock.acquire()) {
        check(lease);
        turns.incrementAndGet(thread);
      } catch (UnavailableException | OutcomeUnknownException outage) {
        assertThat(outage).isNotInstanceOf(RefusedException.class);
      } catch (AssertionError e) {
        stopped = true;
        throw e;
      }
    }
  }

  private synchronized void check(Lease lease) {
    if (latest != null && lease.isHeld()) {
      assertThat(latest.isHeld()).as("two holders").isFalse();
      assertThat(lease.token()).isGreaterThan(latest.token());
    }
    latest = lease;
  }
}
