package dev.redisrecipes.locks;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A way into one waiting line: requests of one weight under one limit. A lock is a line whose limit
 * is 1. {@code stored.lua} describes what Redis stores.
 */
record Line(
    Backend backend, LineKind kind, Key key, int weight, int limit, String owner, Terms terms) {
  private static final Script ENTER = Script.load(Line.class, "enter", Effect.CONFIRMED_IN_TIME);
  private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

  /** How long an interrupted caller waits for its request to be withdrawn. */
  private static final Duration WITHDRAWAL = Duration.ofSeconds(1);

  private static final String THIS_PROCESS = Owner.THIS_PROCESS.stored();

  static Line of(Recipes recipes, LineKind kind, String name, int weight, int limit) {
    Backend backend = recipes.backend();
    return new Line(
        backend, kind, backend.key(kind.inKeys, name), weight, limit, THIS_PROCESS, Terms.DEFAULT);
  }

  Line withWeight(int newWeight) {
    return new Line(backend, kind, key, newWeight, limit, owner, terms);
  }

  Line withOwner(Owner newOwner) {
    return new Line(backend, kind, key, weight, limit, newOwner.stored(), terms);
  }

  Line withLease(Duration lease) {
    return new Line(backend, kind, key, weight, limit, owner, terms.withLease(lease));
  }

  Line withLongestHold(Duration hold) {
    return new Line(backend, kind, key, weight, limit, owner, terms.withLongestHold(hold));
  }

  /**
   * Whether a holder is sure to be alone, and so may hand over to a waiter of its own client
   * directly. A semaphore's limit can change, and a leader must be the one that Redis names.
   */
  private boolean handsOverDirectly() {
    return weight == limit && (kind == LineKind.LOCK || kind == LineKind.READ_WRITE);
  }

  Lease acquire() throws InterruptedException {
    return tryAcquire(FOR_EVER).orElseThrow();
  }

  Optional<Lease> tryAcquire(Duration wait) throws InterruptedException {
    long nanos = Limits.waitNanos(wait);
    Optional<Lease> lease =
        Thread.currentThread().isInterrupted() ? Optional.empty() : request(nanos, true);
    if (lease.isEmpty() && Thread.interrupted()) {
      throw new InterruptedException("Interrupted while waiting for " + key);
    }
    return lease;
  }

  Optional<Lease> tryAcquire() {
    return request(0, false);
  }

  Lease acquireUninterruptibly() {
    return request(Limits.waitNanos(FOR_EVER), false).orElseThrow();
  }

  /**
   * Returns nothing when the time is up or, if it is interruptible, when the thread is interrupted.
   */
  private Optional<Lease> request(long waitNanos, boolean interruptible) {
    Tickets tickets = Tickets.of(backend);
    LineMeters meters = tickets.metersOf(kind);
    long start = meters.now();
    LongConsumer outcome = meters.failed;
    try {
      Optional<Lease> lease = standInLine(tickets, meters, waitNanos, interruptible);
      outcome = lease.isPresent() ? meters.acquired : meters.gaveUp;
      return lease;
    } finally {
      outcome.accept(meters.now() - start);
    }
  }

  private Optional<Lease> standInLine(
      Tickets tickets, LineMeters meters, long waitNanos, boolean interruptible) {
    long deadline = System.nanoTime() + waitNanos;
    int lapsedGrants = 0;
    while (true) {
      Ticket ticket = tickets.issue(key, terms, handsOverDirectly(), meters);
      boolean granted = false;
      try {
        LineReply reply = enter(tickets, ticket, waitNanos > 0, interruptible);
        granted = reply != null && awaitTurn(tickets, ticket, reply, deadline, interruptible);
        if (granted) {
          return Optional.of(new Lease(tickets, ticket));
        }
        if (reply == null || (interruptible && Thread.currentThread().isInterrupted())) {
          return Optional.empty();
        }
        if (ticket.wasOffered()) {
          if (++lapsedGrants == Ticket.MOST_LATE_GRANTS) {
            throw ticket.tooSlow();
          }
        } else if (deadline - System.nanoTime() <= 0 && !reply.isBusyForNow()) {
          // If Redis cannot be reached, the answer is the outage, and not "busy".
          ticket.throwLastFailure();
          tickets.leaveAndWait(ticket);
          Futures.join(ticket.left);
          return Optional.empty();
        }
      } finally {
        if (!granted) {
          tickets.leave(ticket, false);
          Futures.awaitEnd(ticket.left, WITHDRAWAL);
        }
      }
    }
  }

  private boolean awaitTurn(
      Tickets tickets, Ticket ticket, LineReply reply, long deadline, boolean interruptible) {
    LineReply.Position position = reply.first();
    if (position.status() == Status.GONE) {
      checkArgument(
          weight <= position.token(),
          "Asked for %s permits, but the limit of %s is %s",
          weight,
          key,
          position.token());
      return false;
    }
    if (position.status() == Status.WAITING) {
      tickets.follow(reply.ahead(), ticket);
    }
    // A grant that came in time but has yet to be confirmed gets one more call's time.
    if (await(ticket.granted, deadline - System.nanoTime(), interruptible)
        || (ticket.wasOffered()
            && await(ticket.granted, backend.timeLimit().toNanos(), interruptible))) {
      return true;
    }
    if (ticket.wasOffered()
        && !ticket.granted.isDone()
        && !(interruptible && Thread.currentThread().isInterrupted())) {
      ticket.throwLastFailure();
      throw new UnavailableException(
          key + " was granted, but that could not be confirmed in time.", null);
    }
    return false;
  }

  /** Returns null if the thread was interrupted first. */
  private @Nullable LineReply enter(
      Tickets tickets, Ticket ticket, boolean waits, boolean interruptible) {
    Call call =
        ENTER
            .call(key)
            .arg(ticket.id)
            .arg(weight)
            .arg(limit)
            .arg(terms.lease().toMillis())
            .arg(waits)
            .arg(owner);
    CompletableFuture<Reply> pending = backend.runUnlessInterrupted(call);
    Futures.whenEnded(
        pending,
        (reply, failure) -> {
          if (reply != null) {
            if (reply.wasInDoubt()) {
              ticket.distrustHints();
            }
            tickets.answered(List.of(ticket), ticket.createdAt, LineReply.ofEnter(reply));
          }
          ticket.entered.complete(footprint(reply, failure));
        });
    return interruptible && !pending.isDone() ? null : LineReply.ofEnter(Futures.join(pending));
  }

  private static Ticket.Footprint footprint(
      @Nullable Reply reply, @Nullable RuntimeException failure) {
    if (reply == null ? failure instanceof OutcomeUnknownException : reply.wasInDoubt()) {
      return Ticket.Footprint.ENTRY_AND_STRAY_COPIES;
    }
    return reply == null || LineReply.ofEnter(reply).first().status() == Status.GONE
        ? Ticket.Footprint.NOTHING
        : Ticket.Footprint.ENTRY;
  }

  private static boolean await(
      CompletableFuture<Boolean> granted, long nanos, boolean interruptible) {
    try {
      return requireNonNull(
          interruptible
              ? granted.get(nanos, NANOSECONDS)
              : Uninterruptibles.getUninterruptibly(granted, nanos, NANOSECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw Futures.failure(e);
    }
  }
}
