package dev.redisrecipes.queues;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Timers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets claimed jobs onto threads. A thread that takes a job calls in one more if others wait, and
 * goes on to the next when it is done. So no job waits for a slow one, and a batch of quick jobs
 * wakes a few threads and not one each.
 */
final class Runners {
  private static final Logger LOG = LoggerFactory.getLogger(Runners.class);
  private static final long LONGEST_WAIT_FOR_A_THREAD = MILLISECONDS.toNanos(500);
  private static final long FIRST_PATIENCE = SECONDS.toNanos(1);
  private static final long LONGEST_PATIENCE = SECONDS.toNanos(300);

  /** A claimed job that has a slot. */
  record Task(Claim claim, Consumer<Claim> work) {}

  private final Executor ownThreads;
  private final @Nullable Executor usersExecutor;
  private final Slots slots;
  private final Alarm reminder;
  private final Alarm starving;
  private final Queue<Task> ready = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean threadIsComing = new AtomicBoolean();

  /** The slots of jobs that found no thread. They stay out of use until the executor has one. */
  private final AtomicInteger withheld = new AtomicInteger();

  private volatile long calledAt;
  private volatile long patience = FIRST_PATIENCE;

  Runners(Executor ownThreads, @Nullable Executor usersExecutor, Slots slots, Timers timers) {
    this.ownThreads = ownThreads;
    this.usersExecutor = usersExecutor;
    this.slots = slots;
    this.reminder = timers.alarm(this::askAgain);
    this.starving = timers.alarm(this::handBackIfStarved);
  }

  void start(List<Claim> claims, Consumer<Claim> work) {
    claims.forEach(claim -> ready.add(new Task(claim, work)));
    callInThread();
  }

  /** For a worker that is closing. */
  void handBackUnstarted() {
    withhold();
    releaseWithheld();
  }

  /**
   * A user's executor is asked from one of our threads, since it may block, or run the task on its
   * caller.
   */
  private void askForThread() {
    try {
      ownThreads.execute(usersExecutor == null ? this::run : () -> askUsersExecutor(usersExecutor));
    } catch (RejectedExecutionException closed) {
      handBackUnstarted();
    }
  }

  private void askUsersExecutor(Executor executor) {
    try {
      executor.execute(this::run);
    } catch (RuntimeException | Error e) {
      LOG.warn("The worker's executor refused a job, and will be asked again: {}", e.getMessage());
      patience = FIRST_PATIENCE;
    }
    reminder.ringBy(System.nanoTime() + patience);
  }

  /**
   * An executor may drop a task without a word. One that is only busy is asked ever more rarely.
   */
  private void askAgain() {
    if (threadIsComing.get() && !slots.isClosed()) {
      patience = Math.min(2 * patience, LONGEST_PATIENCE);
      askForThread();
    }
  }

  private void callInThread() {
    if (!ready.isEmpty() && !threadIsComing.get()) {
      calledAt = System.nanoTime();
      if (threadIsComing.compareAndSet(false, true)) {
        askForThread();
      }
    }
    if (!ready.isEmpty()) {
      starving.ringBy(calledAt + LONGEST_WAIT_FOR_A_THREAD);
    }
  }

  private void run() {
    threadIsComing.set(false);
    patience = FIRST_PATIENCE;
    releaseWithheld();
    for (Task task = ready.poll(); task != null; task = ready.poll()) {
      callInThread();
      try {
        task.work().accept(task.claim());
      } finally {
        slots.release(1);
        task.claim().send();
      }
    }
  }

  private void handBackIfStarved() {
    if (threadIsComing.get() && System.nanoTime() - calledAt >= LONGEST_WAIT_FOR_A_THREAD) {
      withhold();
      if (!threadIsComing.get()) {
        releaseWithheld();
      }
    } else {
      callInThread();
    }
  }

  private void withhold() {
    for (Task task = ready.poll(); task != null; task = ready.poll()) {
      task.claim().handBack();
      withheld.incrementAndGet();
    }
  }

  private void releaseWithheld() {
    if (withheld.get() > 0) {
      slots.release(withheld.getAndSet(0));
    }
  }
}
