package dev.redisrecipes.spi;

import dev.redisrecipes.internal.Threads;
import java.time.Duration;

/** Background work. Its threads start on demand, and end when the {@code Recipes} closes. */
public final class Timers {
  private final Threads threads;

  Timers(Threads threads) {
    this.threads = threads;
  }

  Threads threads() {
    return threads;
  }

  /** An alarm whose task may block, and never overlaps itself. */
  public Alarm alarm(Runnable task) {
    return new Alarm(threads, task);
  }

  /** Runs a task of the recipe's own, which may block, after a delay. */
  public void after(Duration delay, Runnable task) {
    threads.schedule(Limits.waitNanos(delay), () -> threads.work(task));
  }

  /** Runs a user's code on a thread where it holds nothing up, and logs what it throws. */
  public void callBack(Runnable userCode) {
    threads.callBack(userCode);
  }
}
