package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One job while a session holds it. The first verdict on it counts. */
final class Claim {
  final StoredJob job;

  /**
   * Whether Redis took the verdict. It fails where that is not known, while the session goes on
   * trying.
   */
  final CompletableFuture<Boolean> recorded = new CompletableFuture<>();

  private final Session session;
  private final long claimedAt;
  private final List<Runnable> onLost = new ArrayList<>(0);
  private boolean lost;
  private volatile @Nullable Verdict verdict;
  private @Nullable Thread handler;

  Claim(StoredJob job, Session session, long claimedAt) {
    this.job = job;
    this.session = session;
    this.claimedAt = claimedAt;
  }

  synchronized boolean isHeld() {
    if (!session.hasLease()) {
      lose();
    }
    return !lost && verdict == null;
  }

  synchronized void onLost(Runnable callback) {
    if (lost) {
      session.callBack(callback);
    } else {
      onLost.add(callback);
    }
  }

  /** Tells the handler to stop. */
  synchronized void lose() {
    if (!lost && verdict == null) {
      lost = true;
      if (!session.hasLease()) {
        session.meters.lostLease();
      }
      onLost.forEach(session::callBack);
      if (handler != null) {
        handler.interrupt();
      }
    }
  }

  /** Makes this thread the one that a loss interrupts. Returns false if the job is lost already. */
  synchronized boolean enter() {
    boolean held = isHeld();
    handler = held ? Thread.currentThread() : null;
    return held;
  }

  /** No interrupt that was meant for this job reaches the thread's next one. */
  synchronized void exit() {
    handler = null;
    Thread.interrupted();
  }

  /**
   * Queues a verdict for the session's next turn, and returns the one that counts. A handler that
   * was told to stop may have done half its work, so its job goes back whatever it says.
   */
  @CanIgnoreReturnValue
  synchronized Verdict settle(Verdict given) {
    return verdict != null ? verdict : decide(isHeld() ? given : Verdict.HAND_BACK);
  }

  /** Takes the job from a handler that is still running. */
  synchronized void overrule(Verdict given) {
    if (verdict == null) {
      lose();
      decide(given);
      send();
    }
  }

  /** Has the session take a turn now. */
  void send() {
    session.wake();
  }

  void handBack() {
    settle(Verdict.HAND_BACK);
    send();
  }

  boolean isSettled() {
    return verdict != null;
  }

  Verdict verdict() {
    return requireNonNull(verdict);
  }

  @CanIgnoreReturnValue
  private Verdict decide(Verdict decided) {
    verdict = decided;
    session.meters.ended(decided.outcome(), claimedAt);
    session.report(this);
    return decided;
  }
}
