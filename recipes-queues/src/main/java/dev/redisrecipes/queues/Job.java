package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** A job that is leased to this process. The lease renews itself. */
public sealed class Job<T> permits Delivery {
  final Claim claim;
  private final T payload;

  Job(Claim claim, T payload) {
    this.claim = claim;
    this.payload = payload;
  }

  /** The same at every attempt, and so a key for making the work idempotent. */
  public final String id() {
    return claim.job.id();
  }

  public final T payload() {
    return payload;
  }

  public final String queue() {
    return claim.job.queue;
  }

  public final int priority() {
    return claim.job.priority;
  }

  /** 1, plus the attempts that failed. A run that ended with its worker is not counted. */
  public final int attempt() {
    return claim.job.failures + 1;
  }

  public final Instant addedAt() {
    return Packed.instant(claim.job.addedMicros);
  }

  /** When this attempt fell due. */
  public final Instant dueAt() {
    return Packed.instant(claim.job.readyMicros);
  }

  /** Whether the job is still ours. It turns false, for good, before another worker can have it. */
  public final boolean isHeld() {
    return claim.isHeld();
  }

  /**
   * Runs a callback, on a thread of its own, if the job is taken away: its lease is lost, its time
   * is up, or its worker's grace period ends.
   */
  public final void onLost(Runnable callback) {
    claim.onLost(requireNonNull(callback, "callback"));
  }

  @Override
  public final String toString() {
    return claim.job.toString();
  }
}
