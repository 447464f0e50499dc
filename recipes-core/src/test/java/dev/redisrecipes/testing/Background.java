package dev.redisrecipes.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** A task on a thread of its own, which a test can interrupt and join. */
public final class Background<T> {
  private final FutureTask<T> task;
  private final Thread thread;

  private Background(Callable<T> work) {
    task = new FutureTask<>(work);
    if (Variant.VIRTUAL.isChosen()) {
      thread = VirtualTests.start(task);
    } else {
      thread = new Thread(task, "test-task");
      thread.setDaemon(true);
      thread.start();
    }
  }

  public static <T> Background<T> start(Callable<T> work) {
    return new Background<>(work);
  }

  /** Work for one of several threads. */
  public interface Share {
    void run(int index) throws Exception;
  }

  /** Runs the work on this many threads at once, and rethrows the first failure. */
  public static void inParallel(int threads, Share work) throws Exception {
    List<Background<Boolean>> all =
        IntStream.range(0, threads)
            .mapToObj(
                index ->
                    start(
                        () -> {
                          work.run(index);
                          return true;
                        }))
            .toList();
    for (Background<Boolean> each : all) {
      each.join();
    }
  }

  public boolean isDone() {
    return task.isDone();
  }

  public void interrupt() {
    thread.interrupt();
  }

  /** The task's result, or what it threw. */
  @CanIgnoreReturnValue
  public T join() throws Exception {
    try {
      return task.get(150, SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (Exception) e.getCause();
    }
  }
}
