package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call through all its tries. One thread at a time works on it, while its caller may give up.
 */
public final class Request {
  private static final long LEAST_PATIENCE = MILLISECONDS.toNanos(250);

  final Operation operation;
  final long size;
  final long deadline;
  Receipts.@Nullable Receipt receipt;

  /** Where {@code ASK} has sent the next try. */
  @Nullable Node askedNode;

  boolean sendsSource;
  int retries;

  private final Words words;
  private final long limitNanos;
  private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
  private @Nullable Long serverDeadline;
  private boolean inFlight;
  private boolean inDoubt;
  private boolean givenUp;
  private Problem problem = new Problem("Redis did not answer", null);

  public Request(Operation operation, Words words, long limitNanos) {
    this.operation = operation;
    this.words = words;
    this.size = words.size();
    this.limitNanos = limitNanos;
    this.deadline = System.nanoTime() + limitNanos;
  }

  public CompletableFuture<@Nullable Object> result() {
    return result;
  }

  public synchronized boolean wasInDoubt() {
    return inDoubt;
  }

  /** For a request that has ended. */
  public boolean mayHaveWritten() {
    return !effect().isRead() && (wasInDoubt() || !result.isCompletedExceptionally());
  }

  /** The reply, or the failure with the caller's stack trace. */
  public @Nullable Object await() {
    awaitEnd();
    try {
      return result.join();
    } catch (CompletionException e) {
      RuntimeException failure = Futures.failure(e);
      failure.fillInStackTrace();
      throw failure;
    }
  }

  public void awaitEnd() {
    boolean interrupted = false;
    while (!result.isDone()) {
      interrupted |= Thread.interrupted();
      awaitUnlessInterrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  public void awaitUnlessInterrupted() {
    try {
      result.get(remainingNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      giveUp();
    } catch (ExecutionException e) {
      // The failure stays in the future, where the caller reads it.
    }
  }

  Effect effect() {
    return operation.effect();
  }

  long remainingNanos() {
    return deadline - System.nanoTime();
  }

  /** How long a try waits for its reply. One that can be resent leaves time for that. */
  long patienceNanos() {
    return effect() == Effect.WRITE
        ? remainingNanos()
        : Math.min(remainingNanos(), Math.max(LEAST_PATIENCE, limitNanos * 2 / 5));
  }

  /** Ends the request if its time is up, and returns whether it has ended. */
  boolean isOver() {
    if (remainingNanos() <= 0) {
      giveUp();
    }
    return result.isDone();
  }

  /** The words of a new try, or null if the caller has given up. */
  synchronized @Nullable List<byte[]> beginTry(ServerClock clock) {
    if (givenUp) {
      return null;
    }
    inFlight = true;
    // A receipt is kept until the deadline that it was written with, so no later try may outlive
    // it.
    if (effect().hasDeadline() && !(inDoubt && receipt != null)) {
      serverDeadline = clock.millisAt(deadline);
    }
    return words.render(sendsSource, receipt, serverDeadline);
  }

  synchronized void endTry(boolean mayHaveApplied) {
    inFlight = false;
    inDoubt |= mayHaveApplied;
  }

  /** Remembers what to tell the caller if time runs out. */
  synchronized void note(Problem latest) {
    problem = latest;
  }

  void succeed(@Nullable Object reply) {
    result.complete(reply);
  }

  void refuse(String why) {
    fail(new RefusedException("Redis refused " + operation + ". " + why));
  }

  /** Ends the request for a reason that does not apply it, unless an earlier try may have. */
  void fail(RuntimeException reason) {
    boolean unknown;
    synchronized (this) {
      givenUp = true;
      inDoubt |= inFlight;
      unknown = inDoubt && !effect().isRead();
    }
    result.completeExceptionally(
        unknown
            ? new OutcomeUnknownException(
                reason.getMessage() + " It may have been applied.", reason.getCause())
            : reason);
  }

  private void giveUp() {
    Problem last;
    synchronized (this) {
      last = problem;
    }
    fail(
        new UnavailableException(
            operation
                + " did not finish in "
                + Durations.describe(Duration.ofMillis(limitNanos / 1_000_000))
                + ": "
                + last.text()
                + ".",
            last.cause()));
  }
}
