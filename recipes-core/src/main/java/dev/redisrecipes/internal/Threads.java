package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every thread of one {@code Recipes}. Once it is closed, tasks are dropped. */
public final class Threads {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

  private final Set<Thread> threads =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, named("timer"), new ThreadPoolExecutor.DiscardPolicy());
  private final ExecutorService workers = Executors.newCachedThreadPool(named("io"));
  private final ExecutorService callbacks = Executors.newCachedThreadPool(named("callback"));

  Threads() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Runs a task that must not block on the one timer thread. */
  @CanIgnoreReturnValue
  public Future<?> schedule(long delayNanos, Runnable task) {
    return timer.schedule(() -> logFailure(task), delayNanos, NANOSECONDS);
  }

  /** Returns false if the task was dropped. */
  @CanIgnoreReturnValue
  public boolean work(Runnable task) {
    return execute(workers, task);
  }

  public void callBack(Runnable task) {
    execute(callbacks, task);
  }

  public static void logFailure(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      LOG.error("A background task failed", e);
    }
  }

  /** Gives users' callbacks up to {@code grace} to finish before it interrupts them too. */
  void close(Duration grace) {
    timer.shutdownNow();
    workers.shutdownNow();
    callbacks.shutdown();
    join(grace);
    // A callback may be the one that is closing, and must not interrupt itself.
    boolean interrupted = Thread.interrupted();
    callbacks.shutdownNow();
    Thread.interrupted();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    join(Duration.ofSeconds(1));
  }

  private void join(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (Thread thread : threads.toArray(new Thread[0])) {
      if (!thread.equals(Thread.currentThread())) {
        Uninterruptibles.joinUninterruptibly(thread, deadline - System.nanoTime(), NANOSECONDS);
      }
    }
  }

  @CanIgnoreReturnValue
  private static boolean execute(Executor executor, Runnable task) {
    try {
      executor.execute(() -> logFailure(task));
      return true;
    } catch (RejectedExecutionException closed) {
      return false;
    }
  }

  private ThreadFactory named(String role) {
    AtomicInteger count = new AtomicInteger();
    // From Java 19, a thread that inherits no thread-locals does not inherit this either.
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    return task -> {
      Thread thread =
          new Thread(null, task, "recipes-" + role + "-" + count.incrementAndGet(), 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(application);
      threads.add(thread);
      return thread;
    };
  }

  /** Whether this thread is virtual. It goes by name, since Java 17 has no way to ask. */
  static boolean isVirtual() {
    return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
  }
}
