package dev.redisrecipes.spi;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.redisrecipes.RecipesException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sweeps the outboxes of one {@code Recipes}, and lets go of those that nobody uses. */
final class Outboxes implements Wakeups.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Outboxes.class);
  private static final long INTERVAL = SECONDS.toNanos(2);

  private final Backend backend;
  private final Alarm sweeping;
  private final Set<Outbox> held =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder().weakKeys().<Outbox, Boolean>build().asMap());

  /** Keeps an outbox in {@link #held} for a caller that makes a handle for each use. */
  private final Cache<Outbox, Boolean> recent =
      CacheBuilder.newBuilder().expireAfterWrite(ofMinutes(1)).build();

  Outboxes(Backend backend) {
    this.backend = backend;
    this.sweeping = backend.timers().alarm(this::sweep);
    backend.wakeups().listen("outbox", this);
  }

  void keep(Outbox outbox) {
    held.add(outbox);
    recent.put(outbox, true);
    sweeping.ringBy(System.nanoTime() + INTERVAL);
  }

  @Override
  public void onHint(String hint) {}

  @Override
  public CompletableFuture<?> recheck() {
    return CompletableFuture.runAsync(
        this::sweep, task -> backend.timers().after(Duration.ZERO, task));
  }

  @Override
  public void close() {
    held.forEach(Outbox::clearDone);
  }

  private void sweep() {
    for (Outbox outbox : held) {
      sweeping.ringBy(System.nanoTime() + INTERVAL);
      try {
        if (outbox.sweep()) {
          recent.put(outbox, true);
        }
      } catch (RecipesException | IllegalStateException e) {
        LOG.debug("Gave up this sweep", e);
      }
    }
    recent.cleanUp();
  }
}
