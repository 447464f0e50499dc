package dev.redisrecipes.locks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;

/**
 * A fair lock across processes, whose every grant is a renewing {@link Lease} with a fencing token.
 *
 * <ul>
 *   <li><b>Fair.</b> Requests are granted in the order in which Redis received them. A release
 *       hands the lock to the next waiter in the same script, so nobody can slip in between.
 *   <li><b>Crashes.</b> A dead holder costs one lease, and any number of dead waiters one lease in
 *       all. A live waiter keeps its place however long it waits.
 *   <li><b>Failures.</b> A lost reply is retried and grants once. A grant or renewal counts only
 *       once a replica has it. An outage is an exception, and never an empty {@code Optional}.
 *   <li><b>Cost.</b> A waiter holds no connection and does not poll. The lock is one key in one
 *       slot, with no TTL that eviction could act on, and no key once it is free.
 *   <li><b>Not promised.</b> A process that pauses can go on after its lease has ended. Only a
 *       check of {@link Lease#token} by the guarded resource stops its writes.
 * </ul>
 *
 * <pre>{@code
 * try (Lease lease = DistributedLock.of(recipes, "invoice:42").acquire()) {
 *   invoices.update(42, lease.token());
 * }
 * }</pre>
 */
public final class DistributedLock {
  private final Line line;
  private final ReentrantView view;

  DistributedLock(Line line) {
    this.line = line;
    this.view = new ReentrantView(line);
  }

  /** The lock of this name, with a lease of 15 s. */
  public static DistributedLock of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(Line.of(recipes, LineKind.LOCK, name, 1, 1));
  }

  /** Not reentrant: a thread that holds the lock would wait for itself. Waits for its turn. */
  public Lease acquire() throws InterruptedException {
    return line.acquire();
  }

  /** Not reentrant. Takes the lock if nobody holds it or waits for it. */
  public Optional<Lease> tryAcquire() {
    return line.tryAcquire();
  }

  /**
   * Not reentrant. Waits up to {@code wait} for its turn. While Redis is unreachable, the calls
   * that enter and leave the line may each take their time limit on top of that.
   */
  public Optional<Lease> tryAcquire(Duration wait) throws InterruptedException {
    return line.tryAcquire(wait);
  }

  /**
   * Runs a task under the lock. It is reentrant for a thread, together with {@link #asLock}, across
   * all handles of this name from one {@code Recipes}.
   *
   * @throws LeaseLostException after the task, if the lease was lost while it ran
   */
  public <T, E extends Exception> T call(LeasedTask<T, E> task) throws E, InterruptedException {
    requireNonNull(task, "task");
    view.lockInterruptibly();
    return view.callAndUnlock(task);
  }

  /** As {@link #call}, for a task with no result. */
  public <E extends Exception> void run(LeasedAction<E> action) throws E, InterruptedException {
    tryRun(ChronoUnit.FOREVER.getDuration(), action);
  }

  /**
   * As {@link #run}, but returns false, with the task not run, if its turn does not come in time.
   */
  @CanIgnoreReturnValue
  public <E extends Exception> boolean tryRun(Duration wait, LeasedAction<E> action)
      throws E, InterruptedException {
    requireNonNull(action, "action");
    return view.tryLock(Limits.waitNanos(wait), NANOSECONDS)
        && view.callAndUnlock(
            lease -> {
              action.run(lease);
              return true;
            });
  }

  /**
   * This lock as a reentrant {@link Lock} without conditions. If the lease was lost meanwhile,
   * {@code unlock} ends the hold and then throws {@link LeaseLostException}.
   */
  public Lock asLock() {
    return view;
  }

  /** Who holds the lock: at most one, but for the readers of a read-write lock. */
  public List<Participant> holders() {
    return Roster.read(line).ownKind().holders();
  }

  /** Who waits, first in line first. */
  public List<Participant> waiters() {
    return Roster.read(line).ownKind().waiters();
  }

  /**
   * Stops the holder's renewals, and tells it that its lease is lost. Since it may still be at
   * work, the next grant waits until it closes the lease, or the lease runs out.
   *
   * @return whether anyone held the lock
   */
  @CanIgnoreReturnValue
  public boolean forceRelease() {
    return Roster.read(line).ownKind().revoke(token -> true);
  }

  /** As {@link #forceRelease()}, but only if the holder is the one with this token. */
  @CanIgnoreReturnValue
  public boolean forceRelease(long token) {
    return Roster.read(line).ownKind().revoke(held -> held == token);
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private Line line;

    private Builder(Line line) {
      this.line = line;
    }

    /**
     * How long a dead holder blocks the lock, and a live one can be cut off: 100 ms or more, 15 s
     * by default.
     */
    public Builder lease(Duration lease) {
      line = line.withLease(lease);
      return this;
    }

    /**
     * Ends a lease as lost once it has been held this long, in case its holder hangs. No limit by
     * default.
     */
    public Builder longestHold(Duration longestHold) {
      line = line.withLongestHold(longestHold);
      return this;
    }

    public DistributedLock build() {
      return new DistributedLock(line);
    }
  }
}
