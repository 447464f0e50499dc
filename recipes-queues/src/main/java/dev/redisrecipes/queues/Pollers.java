package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads that poll one queue. They share a session, which ends soon after they stop. */
final class Pollers implements Demand {
  private static final long LINGER = SECONDS.toNanos(2);

  private static final class Poller {
    final Condition changed;
    @Nullable Claim claim;
    @Nullable RuntimeException failure;
    boolean sawEmptyQueue;

    Poller(Condition changed) {
      this.changed = changed;
    }
  }

  private final QueueKeys queue;
  private final Policy policy;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<Poller> waiting = new LinkedHashSet<>();
  private List<Poller> inTurn = List.of();
  private @Nullable Session session;
  private long lastUse;
  private boolean closed;

  private Pollers(QueueKeys queue, Policy policy) {
    this.queue = queue;
    this.policy = policy;
  }

  static Pollers of(QueueKeys queue, Policy policy) {
    return queue
        .backend()
        .shared(List.of(Pollers.class, queue, policy), () -> new Pollers(queue, policy));
  }

  /** Waits until this {@code nanoTime}, and in any case until Redis has been asked once. */
  Optional<Claim> poll(long deadline) throws InterruptedException {
    Poller poller = new Poller(lock.newCondition());
    lock.lockInterruptibly();
    try {
      waiting.add(poller);
      openSession().wake();
      while (poller.claim == null) {
        checkState(!closed, "This Recipes has been closed.");
        long left = deadline - System.nanoTime();
        if (poller.failure instanceof RefusedException refusal) {
          throw refusal;
        }
        if (left > 0) {
          poller.changed.awaitNanos(left);
        } else if (poller.failure != null) {
          throw new UnavailableException(
              "Cannot poll queue " + queue.name() + ". " + poller.failure.getMessage(),
              poller.failure);
        } else if (poller.sawEmptyQueue) {
          return Optional.empty();
        } else {
          poller.changed.await();
        }
      }
      return Optional.of(poller.claim);
    } catch (InterruptedException e) {
      if (poller.claim != null) {
        poller.claim.handBack();
      }
      throw e;
    } finally {
      waiting.remove(poller);
      lastUse = System.nanoTime();
      lock.unlock();
    }
  }

  @Override
  public boolean wantsJobs() {
    return locked(() -> waiting.stream().anyMatch(poller -> !poller.sawEmptyQueue));
  }

  @Override
  public int reserve(int most) {
    return locked(
        () -> {
          inTurn = List.copyOf(waiting);
          return Math.min(most, inTurn.size());
        });
  }

  @Override
  public void deliver(int reserved, List<Claim> claims, boolean dry) {
    Iterator<Claim> left = claims.iterator();
    tellEach(
        poller -> {
          poller.failure = null;
          if (left.hasNext()) {
            poller.claim = left.next();
            waiting.remove(poller);
          } else {
            poller.sawEmptyQueue = dry && inTurn.contains(poller);
          }
        });
    left.forEachRemaining(Claim::handBack);
  }

  @Override
  public void failed(int reserved, RuntimeException failure) {
    tellEach(poller -> poller.failure = failure);
  }

  @Override
  public boolean isOver() {
    return locked(
        () -> {
          if (!closed && waiting.isEmpty() && System.nanoTime() - lastUse > LINGER) {
            session = null;
            Consumers.of(queue.backend()).remove(this);
          }
          return closed || session == null;
        });
  }

  private Session openSession() {
    if (session == null) {
      Consumers.of(queue.backend()).add(this, this::close);
      session = new Session(queue, policy, this);
      session.start(false);
    }
    return session;
  }

  private void close() {
    Optional<Session> open =
        locked(
            () -> {
              closed = true;
              waiting.forEach(poller -> poller.changed.signal());
              waiting.clear();
              return Optional.ofNullable(session);
            });
    open.ifPresent(
        last -> {
          last.handBackAll();
          last.awaitEnd(System.nanoTime() + queue.backend().timeLimit().toNanos());
        });
  }

  private void tellEach(Consumer<Poller> news) {
    lock.lock();
    try {
      for (Poller poller : List.copyOf(waiting)) {
        news.accept(poller);
        poller.changed.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  private <V> V locked(Supplier<V> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }
}
