package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Drainable;
import dev.redisrecipes.spi.Futures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The workers, pollers and subscriptions of one {@code Recipes}, which end with it. */
final class Consumers implements Drainable {
  private final Map<Object, Runnable> closers = new HashMap<>();
  private final Backend backend;
  private boolean closed;

  private Consumers(Backend backend) {
    this.backend = backend;
  }

  static Consumers of(Backend backend) {
    return backend.service(Consumers.class, Consumers::new);
  }

  synchronized void add(Object consumer, Runnable closer) {
    checkState(!closed, "This Recipes has been closed.");
    closers.put(consumer, closer);
  }

  synchronized void remove(Object consumer) {
    closers.remove(consumer);
  }

  /** All at once, so that their grace periods overlap. */
  @Override
  public void drain() {
    List<Runnable> all;
    synchronized (this) {
      all = closed ? List.of() : List.copyOf(closers.values());
      closed = true;
    }
    all.stream()
        .map(closer -> CompletableFuture.runAsync(closer, backend.timers()::callBack))
        .toList()
        .forEach(Futures::join);
  }
}
