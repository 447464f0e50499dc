package dev.redisrecipes.locks;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.spi.Futures;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One candidate's part in a {@link LeaderElection}: it waits, leads, and stands again, until it is
 * closed.
 */
public final class Candidacy implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Candidacy.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

  /**
   * Closed with their {@code Recipes}, ahead of its leases, so that leaders are told before they
   * let go.
   */
  private record Open(Set<Candidacy> candidacies) implements AutoCloseable {
    @Override
    public void close() {
      List<Candidacy> all = List.copyOf(candidacies);
      all.forEach(Candidacy::withdraw);
      all.forEach(Candidacy::close);
    }
  }

  private record Term(Lease lease, CountDownLatch over, CompletableFuture<Boolean> released) {}

  private final Line line;
  private final LeaderElection.Listener listener;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private @Nullable Thread thread;

  /** False while the thread tells the listener that a term is over, which must run undisturbed. */
  private boolean interruptible = true;

  private @Nullable Term term;
  private boolean closed;

  private Candidacy(Line line, LeaderElection.Listener listener) {
    this.line = line;
    this.listener = listener;
  }

  static Candidacy begin(Line line, LeaderElection.Listener listener) {
    Tickets.of(line.backend()).requireOpen();
    Set<Candidacy> open =
        line.backend()
            .service(Open.class, backend -> new Open(ConcurrentHashMap.newKeySet()))
            .candidacies();
    Candidacy candidacy = new Candidacy(line, listener);
    open.add(candidacy);
    Futures.whenEnded(candidacy.ended, (done, failure) -> open.remove(candidacy));
    line.backend().timers().callBack(candidacy::campaign);
    return candidacy;
  }

  /** Whether this candidate surely leads now. It does no I/O. */
  public boolean isLeader() {
    return token().isPresent();
  }

  /** The token of the present term, if this candidate leads. */
  public synchronized OptionalLong token() {
    return term != null && term.over().getCount() > 0 && term.lease().isHeld()
        ? OptionalLong.of(term.lease().token())
        : OptionalLong.empty();
  }

  /**
   * Ends this candidate's term, if it has one, and stands again behind the others. It waits up to
   * the time limit for the listener, and then lets go regardless.
   */
  public void stepDown() {
    Term current;
    synchronized (this) {
      current = term;
    }
    if (current == null) {
      return;
    }
    end(current);
    if (isOwnThread()) {
      letGoWithinTimeLimit(current);
    } else {
      Futures.awaitEnd(current.released(), line.backend().timeLimit());
      current.lease().close();
    }
  }

  /** Steps down, and stands no more. */
  @Override
  public void close() {
    withdraw();
    stepDown();
    if (!isOwnThread()) {
      Futures.awaitEnd(ended, line.backend().timeLimit());
    }
  }

  /** For a step down that no other thread waits on, in case the listener hangs. */
  private void letGoWithinTimeLimit(Term ending) {
    line.backend().timers().after(line.backend().timeLimit(), ending.lease()::beginClosing);
  }

  private synchronized void withdraw() {
    closed = true;
    if (term != null) {
      end(term);
    } else {
      interrupt();
    }
  }

  private synchronized void end(Term ending) {
    if (ending.over().getCount() > 0) {
      ending.over().countDown();
      interrupt();
    }
  }

  private synchronized void interrupt() {
    if (thread != null && interruptible) {
      thread.interrupt();
    }
  }

  private synchronized boolean isOwnThread() {
    return Thread.currentThread().equals(thread);
  }

  /** Returns whether to stand again. */
  private synchronized boolean prepareToStand() {
    thread = closed ? null : Thread.currentThread();
    interruptible = true;
    term = null;
    Thread.interrupted();
    return !closed;
  }

  private void campaign() {
    try {
      while (prepareToStand()) {
        try {
          if (!standOnce()) {
            Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
          }
        } catch (InterruptedException e) {
          LOG.trace("Interrupted, to look whether the candidacy has been closed", e);
        }
      }
    } catch (IllegalStateException e) {
      LOG.debug("The candidacy ends with its Recipes", e);
    } finally {
      synchronized (this) {
        // The thread goes back to a pool, where a later close must not interrupt it.
        thread = null;
      }
      ended.complete(true);
    }
  }

  /** Returns false after a failure. */
  private boolean standOnce() throws InterruptedException {
    Term won;
    try {
      won = new Term(line.acquire(), new CountDownLatch(1), new CompletableFuture<>());
    } catch (RecipesException e) {
      LOG.warn("Cannot stand in {} just now: {}", line.key(), e.getMessage());
      return false;
    }
    try {
      return !take(won) || serve(won);
    } finally {
      won.lease().close();
      won.released().complete(true);
    }
  }

  private synchronized boolean take(Term won) {
    term = closed ? null : won;
    return !closed;
  }

  private boolean serve(Term won) {
    won.lease().onLost(() -> end(won));
    boolean failed = false;
    try {
      listener.onElected(won.lease().token());
      won.over().await();
    } catch (Exception | Error e) {
      failed = won.over().getCount() > 0;
      if (failed) {
        LOG.error("The leader of {} failed, and steps down", line.key(), e);
        letGoWithinTimeLimit(won);
      }
    }
    synchronized (this) {
      interruptible = false;
      won.over().countDown();
      Thread.interrupted();
    }
    try {
      listener.onDeposed();
    } catch (RuntimeException | Error e) {
      LOG.error("The listener of {} failed", line.key(), e);
    }
    synchronized (this) {
      interruptible = true;
      term = null;
      return closed || !failed;
    }
  }
}
