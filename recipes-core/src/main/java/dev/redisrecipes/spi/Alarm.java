package dev.redisrecipes.spi;

import dev.redisrecipes.internal.Threads;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Runs a task by the earliest time that anyone has asked for. Asking for a later one is almost
 * free.
 */
public final class Alarm {
  private final Threads threads;
  private final Runnable task;
  private volatile @Nullable Long due;
  private @Nullable Future<?> scheduled;
  private boolean running;

  /** See {@link Timers#alarm}. */
  public Alarm(Threads threads, Runnable task) {
    this.threads = threads;
    this.task = task;
  }

  /**
   * Rings at this {@code nanoTime} or sooner. Each ring forgets all requests, so the task asks
   * again.
   */
  public void ringBy(long nanoTime) {
    if (ringsBy(nanoTime)) {
      return;
    }
    synchronized (this) {
      if (!ringsBy(nanoTime)) {
        due = nanoTime;
        schedule();
      }
    }
  }

  private boolean ringsBy(long nanoTime) {
    Long current = due;
    return current != null && current - nanoTime <= 0;
  }

  private void schedule() {
    if (scheduled != null) {
      scheduled.cancel(false);
    }
    Long at = due;
    scheduled =
        at == null || running
            ? null
            : threads.schedule(at - System.nanoTime(), () -> threads.work(this::ring));
  }

  private void ring() {
    synchronized (this) {
      if (running) {
        return;
      }
      running = true;
      due = null;
    }
    try {
      task.run();
    } finally {
      synchronized (this) {
        running = false;
        schedule();
      }
    }
  }
}
