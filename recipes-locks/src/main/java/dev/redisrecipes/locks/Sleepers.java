package dev.redisrecipes.locks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Wakeups;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Threads that wait for the server's clock to reach some time, which {@code recheck} wakes early.
 */
final class Sleepers implements Wakeups.Listener, AutoCloseable {
  private final AtomicReference<CountDownLatch> nextWake =
      new AtomicReference<>(new CountDownLatch(1));
  private volatile boolean closed;

  private Sleepers(Backend backend) {
    backend.wakeups().listen("sleepers", this);
  }

  static Sleepers of(Backend backend) {
    return backend.service(Sleepers.class, Sleepers::new);
  }

  /** Take this before asking Redis how long to sleep, so that no wake in between is missed. */
  CountDownLatch nextWake() {
    CountDownLatch wake = requireNonNull(nextWake.get());
    checkState(!closed, "This Recipes has been closed.");
    return wake;
  }

  @Override
  public void onHint(String hint) {
    wakeAll();
  }

  @Override
  public CompletableFuture<?> recheck() {
    wakeAll();
    return CompletableFuture.completedFuture(true);
  }

  @Override
  public void close() {
    closed = true;
    wakeAll();
  }

  private void wakeAll() {
    requireNonNull(nextWake.getAndSet(new CountDownLatch(1))).countDown();
  }
}
