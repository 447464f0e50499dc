package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Drainable;
import dev.redisrecipes.spi.Futures;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The workers, pollers and subscriptions of one {@code Recipes}, which end with it. */
final class Consumers implements Drainable {
  private final Map<Object, Runnable> closers = new HashMap<>();
  private final Backend backend;
  private @Nullable CompletableFuture<?> drained;

  private Consumers(Backend backend) {
    this.backend = backend;
  }

  static Consumers of(Backend backend) {
    return backend.service(Consumers.class, Consumers::new);
  }

  synchronized void add(Object consumer, Runnable closer) {
    checkState(drained == null, "This Recipes has been closed.");
    closers.put(consumer, closer);
  }

  synchronized void remove(Object consumer) {
    closers.remove(consumer);
  }

  @Override
  public synchronized boolean waitsForThisThread() {
    return closers.keySet().stream()
        .anyMatch(consumer -> consumer instanceof Worker worker && worker.runsOnThisThread());
  }

  /** All at once, so that their grace periods overlap. A second caller waits with the first. */
  @Override
  public void drain() {
    Futures.join(beginDrain());
  }

  private synchronized CompletableFuture<?> beginDrain() {
    if (drained == null) {
      drained =
          CompletableFuture.allOf(
              closers.values().stream()
                  .map(closer -> CompletableFuture.runAsync(closer, backend.timers()::callBack))
                  .toArray(CompletableFuture<?>[]::new));
    }
    return drained;
  }
}
