package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.spi.Futures;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A job from {@link JobQueue#poll}. Its lease renews until it is acknowledged, failed, released or
 * closed, by any thread. The first of those counts.
 *
 * <p>Each waits for Redis, and returns false, having changed nothing, if the job was no longer
 * ours. In an outage it throws {@link OutcomeUnknownException}, and is sent again in the
 * background.
 */
public final class Delivery<T> extends Job<T> implements AutoCloseable {
  private final Policy policy;
  private final AtomicBoolean settled = new AtomicBoolean();

  Delivery(Claim claim, T payload, Policy policy) {
    super(claim, payload);
    this.policy = policy;
  }

  /** Completes the job. */
  @CanIgnoreReturnValue
  public boolean acknowledge() {
    return settle(Verdict.COMPLETE);
  }

  /** Fails this attempt, as if a {@link JobHandler} had thrown the error. */
  @CanIgnoreReturnValue
  public boolean fail(Throwable error) {
    return settle(policy.afterFailure(claim.job, requireNonNull(error, "error")));
  }

  /** Returns the job to its place, with no attempt used up. */
  @CanIgnoreReturnValue
  public boolean release() {
    return settle(Verdict.HAND_BACK);
  }

  /** Fails this attempt, unless it has been settled. */
  @Override
  public void close() {
    if (!settled.get()) {
      fail(new IllegalStateException("The delivery was closed without being acknowledged"));
    }
  }

  private boolean settle(Verdict verdict) {
    if (settled.getAndSet(true)) {
      return false;
    }
    boolean counts = claim.isHeld();
    counts &= claim.settle(verdict).equals(verdict);
    claim.send();
    try {
      return counts && Futures.join(claim.recorded);
    } catch (RuntimeException e) {
      throw new OutcomeUnknownException(
          "Redis has not yet confirmed the end of " + this + ". " + e.getMessage(), e);
    }
  }
}
