package dev.redisrecipes.locks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Key;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/**
 * A line as a {@link Lock}. A thread's holds are shared by every view of that line in its {@code
 * Recipes}.
 */
final class ReentrantView implements Lock {
  private record Holder(Thread thread, Key key) {}

  /**
   * A thread's lease, and the weight of each entry into it. A writer's lease also serves its reads.
   */
  private record Hold(Lease lease, int weight, List<Integer> entries) {}

  private record Holds(Map<Holder, Hold> byHolder) {}

  private final Line line;

  ReentrantView(Line line) {
    this.line = line;
  }

  @Override
  public void lock() {
    if (!reenter()) {
      keep(line.acquireUninterruptibly());
    }
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    tryLock(Long.MAX_VALUE, NANOSECONDS);
  }

  @Override
  public boolean tryLock() {
    return reenter() || line.tryAcquire().map(this::keep).isPresent();
  }

  @CanIgnoreReturnValue
  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return reenter()
        || line.tryAcquire(Duration.ofNanos(unit.toNanos(time))).map(this::keep).isPresent();
  }

  @Override
  public void unlock() {
    Hold hold = holds().get(me());
    if (hold == null || !hold.entries.remove((Integer) line.weight())) {
      throw new IllegalMonitorStateException("This thread does not hold " + line.key());
    }
    boolean lost = hold.lease.wasLost();
    if (hold.entries.isEmpty()) {
      holds().remove(me());
      hold.lease.close();
    }
    if (lost) {
      throw new LeaseLostException(hold.lease);
    }
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("A distributed lock has no conditions");
  }

  /** Runs a task under the hold that this thread has just taken, and then ends that hold. */
  <T, E extends Exception> T callAndUnlock(LeasedTask<T, E> task) throws E {
    try (Unlocking unused = this::unlock) {
      return task.call(requireNonNull(holds().get(me())).lease);
    }
  }

  /** With this, a task's own exception wins over the report of a lost lease. */
  private interface Unlocking extends AutoCloseable {
    @Override
    void close();
  }

  private boolean reenter() {
    Hold hold = holds().get(me());
    if (hold == null) {
      return false;
    }
    if (!hold.lease.isHeld()) {
      throw new LeaseLostException(hold.lease);
    }
    checkState(
        hold.weight >= line.weight(),
        "This thread reads under %s, and would wait for itself to write",
        line.key());
    hold.entries.add(line.weight());
    return true;
  }

  @CanIgnoreReturnValue
  private Lease keep(Lease lease) {
    holds().put(me(), new Hold(lease, line.weight(), Lists.newArrayList(line.weight())));
    return lease;
  }

  private Holder me() {
    return new Holder(Thread.currentThread(), line.key());
  }

  private Map<Holder, Hold> holds() {
    return line.backend()
        .service(Holds.class, backend -> new Holds(new ConcurrentHashMap<>()))
        .byHolder();
  }
}
