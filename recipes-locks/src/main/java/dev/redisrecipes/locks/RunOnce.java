package dev.redisrecipes.locks;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Lets one instance run each tick of a task that is scheduled on all of them.
 *
 * <ul>
 *   <li><b>Once.</b> The first caller with a tick claims it. A caller with that tick or an earlier
 *       one skips it at once, however late its timer fired. A lost reply is retried, and the claim
 *       is confirmed by a replica.
 *   <li><b>Never overlapping.</b> The task runs under a {@link Lease}. A tick waits for the run
 *       before it, and is dropped only if a later tick is claimed meanwhile.
 *   <li><b>At most once.</b> If the task throws, its process dies, or an outage or interrupt ends
 *       the call after its claim, that tick is not run again. Work that must be retried belongs in
 *       a job queue.
 *   <li><b>Cost.</b> One small key for each name, which stays; one slot.
 * </ul>
 */
public final class RunOnce {
  private static final Script CLAIM = Script.load(RunOnce.class, "claim-tick", Effect.CONFIRMED);

  private final Line line;
  private final Key lastClaim;

  private RunOnce(Line line, Key lastClaim) {
    this.line = line;
    this.lastClaim = lastClaim;
  }

  /** The task of this name, with a lease of 15 s. */
  public static RunOnce of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(
        Line.of(recipes, LineKind.RUN_ONCE, name, 1, 1), recipes.backend().key("last-tick", name));
  }

  /**
   * Runs the task if this call is the one for the tick.
   *
   * @param tick when the run was scheduled, which is the same on every instance, and not the time
   *     now. It counts to the millisecond.
   * @return whether the task ran here
   * @throws LeaseLostException after the task, if the lease was lost while it ran
   */
  @CanIgnoreReturnValue
  public <E extends Exception> boolean run(Instant tick, LeasedAction<E> task)
      throws E, InterruptedException {
    requireNonNull(task, "task");
    Limits.between(tick.getEpochSecond(), -(1L << 40), 1L << 40, "tick, in seconds since 1970,");
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Backend backend = line.backend();
    if (backend.run(CLAIM.call(lastClaim).arg(tick.toEpochMilli()).arg(backend.newId())).asLong()
        == 0) {
      return false;
    }
    return new DistributedLock(line)
        .call(
            lease -> {
              boolean overtaken = lastTick().filter(last -> last.isAfter(tick)).isPresent();
              if (!overtaken) {
                task.run(lease);
              }
              return !overtaken;
            });
  }

  /** The latest tick that was claimed. */
  public Optional<Instant> lastTick() {
    Reply claim = line.backend().run(Call.command(Effect.FRESH_READ, "GET").key(lastClaim));
    return claim.isNil()
        ? Optional.empty()
        : Optional.of(Instant.ofEpochMilli(Long.parseLong(claim.asText().split(" ", 2)[0])));
  }

  /**
   * Forgets the last tick: for a task that is retired, or after a tick was given far in the future.
   */
  public void forget() {
    line.backend().run(Call.command(Effect.WRITE, "DEL").key(lastClaim));
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private final Key lastClaim;
    private Line line;

    private Builder(Line line, Key lastClaim) {
      this.line = line;
      this.lastClaim = lastClaim;
    }

    /**
     * How long a run whose process died holds up the next; see {@link
     * DistributedLock.Builder#lease}.
     */
    public Builder lease(Duration lease) {
      line = line.withLease(lease);
      return this;
    }

    /** How long a run that hangs holds up the next. No limit by default. */
    public Builder longestHold(Duration longestHold) {
      line = line.withLongestHold(longestHold);
      return this;
    }

    public RunOnce build() {
      return new RunOnce(line, lastClaim);
    }
  }
}
