package dev.redisrecipes.locks;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This client's knowledge of one request in a line: first a place, then a lease.
 *
 * <p>Redis counts a lease from when it runs a request, which is after the request was sent. So the
 * ticket counts from just before it sent its last confirmed one, less a tenth for clocks that run
 * at different speeds, and is always the first to consider the lease over. All times here are
 * {@code nanoTime}.
 */
final class Ticket {
  private enum State {
    ASKING,
    HELD,
    LOST,
    CLOSED
  }

  /** How often a grant may arrive too late to be of use before the caller is told. */
  static final int MOST_LATE_GRANTS = 3;

  final String id;
  final Key key;
  final Terms terms;
  final boolean handsOverDirectly;
  final long createdAt = System.nanoTime();

  /** True once granted, and false if the place was lost. */
  final CompletableFuture<Boolean> granted = new CompletableFuture<>();

  /** Ends with the first call, and tells what a release then has to do. */
  final CompletableFuture<Footprint> entered = new CompletableFuture<>();

  /** Ends with the first try at a release, and gives its hint. */
  final CompletableFuture<String> left = new CompletableFuture<>();

  /** What a request may have left in Redis. */
  enum Footprint {
    NOTHING,
    ENTRY,
    ENTRY_AND_STRAY_COPIES
  }

  private final Timers timers;
  private final LineMeters meters;
  private final long leaseNanos;
  private final List<Runnable> lossCallbacks = new ArrayList<>(0);
  private State state = State.ASKING;
  private boolean lost;
  private boolean offered;
  private boolean trustsHints = true;
  private int lateGrants;
  private @Nullable RuntimeException lastFailure;
  private @Nullable Ticket successor;
  private int callsInFlight = 1;
  private long token;
  private long countedFrom = createdAt;
  private long renewAt;
  private long heldSince;
  private long holdUntil;

  Ticket(
      String id,
      Key key,
      Terms terms,
      boolean handsOverDirectly,
      Timers timers,
      LineMeters meters) {
    this.handsOverDirectly = handsOverDirectly;
    this.id = id;
    this.key = key;
    this.terms = terms;
    this.timers = timers;
    this.meters = meters;
    this.leaseNanos = terms.lease().toNanos();
    this.renewAt = createdAt + leaseNanos / 3;
  }

  synchronized long token() {
    return token;
  }

  synchronized boolean isHeld() {
    return state == State.HELD && System.nanoTime() - end() < 0;
  }

  synchronized boolean wasLost() {
    return lost || (state == State.HELD && !isHeld());
  }

  synchronized boolean isWaiting() {
    return state == State.ASKING;
  }

  synchronized boolean isIdle() {
    return callsInFlight == 0;
  }

  synchronized boolean isActive() {
    return state == State.ASKING || state == State.HELD;
  }

  /** Whether to release it though its holder has not closed it. */
  synchronized boolean isOverdue(long now) {
    return (state == State.HELD || state == State.LOST) && now - releaseAt() >= 0;
  }

  synchronized void onLost(Runnable callback) {
    if (lost) {
      timers.callBack(callback);
    } else if (state == State.HELD) {
      lossCallbacks.add(callback);
    }
  }

  /** Renewals that are nearly due go along with those that are, which keeps timer runs rare. */
  synchronized boolean wantsRenewal(long now) {
    return isActive() && isIdle() && now - (renewAt - leaseNanos / 12) >= 0;
  }

  /** When the timer must next look at this ticket, if no reply comes first. */
  synchronized OptionalLong nextEvent() {
    if (state == State.LOST) {
      return OptionalLong.of(releaseAt());
    }
    if (state == State.HELD) {
      return OptionalLong.of(isIdle() ? earlier(renewAt, end()) : end());
    }
    return state == State.ASKING && isIdle() ? OptionalLong.of(renewAt) : OptionalLong.empty();
  }

  /**
   * Notes the request of this client that stands right behind, where only one can hold at a time.
   */
  synchronized void precede(Ticket next) {
    successor = next;
  }

  /** Who may take over from this ticket, if it is closed now. */
  synchronized @Nullable Ticket heir() {
    return isHeld() ? successor : null;
  }

  synchronized void callStarted() {
    callsInFlight++;
  }

  /** The request may have been entered twice, so a hint might be about an entry that has gone. */
  synchronized void distrustHints() {
    trustsHints = false;
  }

  /** Whether Redis has granted the request, even if the grant could not be taken. */
  synchronized boolean wasOffered() {
    return offered;
  }

  /** Takes Redis's confirmed answer to a call. */
  synchronized void callAnswered(
      long sentAt, Status status, long storedToken, long millisUntilLineMoves) {
    callsInFlight--;
    lastFailure = null;
    if ((status != Status.HELD && status != Status.WAITING)
        || (token != 0 && token != storedToken)) {
      if (state == State.HELD) {
        lose();
      }
      granted.complete(false);
      return;
    }
    // A lease that has run out here stays lost, whatever Redis says.
    loseIfOver();
    boolean hintCameFirst = offered && token == 0;
    token = storedToken;
    // A place keeps everyone behind it out just as a grant does, so either renewal counts.
    countedFrom = sentAt - countedFrom > 0 ? sentAt : countedFrom;
    renewAt = countedFrom + leaseNanos / 3;
    if (status == Status.HELD) {
      offered = true;
      take(leaseNanos / 4);
      if (state == State.ASKING && ++lateGrants == MOST_LATE_GRANTS) {
        granted.completeExceptionally(tooSlow());
      }
    } else {

      offered = hintCameFirst;
      if (hintCameFirst && trustsHints) {
        take(leaseNanos / 2);
      }
      if (state == State.ASKING) {
        renewAt =
            earlier(
                renewAt,
                System.nanoTime() + MILLISECONDS.toNanos(hintCameFirst ? 0 : millisUntilLineMoves));
      }
    }
  }

  /** A waiter rides out an outage for as long as its place, or one call, could have lasted. */
  synchronized void callFailed(RuntimeException failure, Duration timeLimit) {
    callsInFlight--;
    lastFailure = failure;
    long now = System.nanoTime();
    renewAt = now + Math.min(leaseNanos / 10, SECONDS.toNanos(1));
    if (state == State.ASKING && now - countedFrom > Math.max(leaseNanos, timeLimit.toNanos())) {
      granted.completeExceptionally(failure);
    }
  }

  /** Throws if the latest call failed, in which case nothing is known of the line. */
  synchronized void throwLastFailure() {
    if (lastFailure != null) {
      throw lastFailure;
    }
  }

  UnavailableException tooSlow() {
    return new UnavailableException(
        "Each grant of "
            + key
            + " was nearly over when it arrived: Redis answers too slowly for a lease of "
            + terms.lease().toMillis()
            + " ms.",
        null);
  }

  /**
   * Takes a hand-off without asking Redis, if that is allowed and half of the lease is left.
   *
   * @return false if Redis has to be asked
   */
  synchronized boolean takeHandOff(boolean allowed) {
    offered = true;
    if (token == 0) {
      // The hint has overtaken the first reply, which brings the token and will deal with it.
      trustsHints &= allowed;
      return true;
    }
    if (allowed && trustsHints) {
      take(leaseNanos / 2);
    }
    return state != State.ASKING;
  }

  synchronized void loseIfOver() {
    if (state == State.HELD && !isHeld()) {
      lose();
    }
  }

  /** Ends a lease as lost, and a wait with this failure. */
  synchronized void abort(RuntimeException failure) {
    if (state == State.HELD) {
      lose();
    }
    granted.completeExceptionally(failure);
  }

  /** Returns true the first time. */
  synchronized boolean close() {
    loseIfOver();
    if (state == State.HELD) {
      endHold();
    }
    boolean first = state != State.CLOSED;
    state = State.CLOSED;
    successor = null;
    lossCallbacks.clear();
    return first;
  }

  private void take(long leastRemaining) {
    long now = System.nanoTime();
    if (state == State.ASKING && !granted.isDone() && validUntil() - now > leastRemaining) {
      state = State.HELD;
      heldSince = now;
      holdUntil = now + requireNonNullElse(terms.longestHold(), Duration.ZERO).toNanos();
      granted.complete(true);
    }
  }

  private void endHold() {
    meters.held.accept(meters.now() - heldSince);
  }

  private void lose() {
    endHold();
    meters.lost.accept(1);
    state = State.LOST;
    lost = true;
    lossCallbacks.forEach(timers::callBack);
    lossCallbacks.clear();
  }

  private long validUntil() {
    return countedFrom + leaseNanos - leaseNanos / 10;
  }

  /** A lost lease is left to run out in Redis, which gives its holder time to stop. */
  private long releaseAt() {
    long runOut = countedFrom + 2 * leaseNanos;
    return terms.longestHold() == null ? runOut : earlier(runOut, holdUntil);
  }

  private long end() {
    return terms.longestHold() == null ? validUntil() : earlier(validUntil(), holdUntil);
  }

  private static long earlier(long a, long b) {
    return a - b < 0 ? a : b;
  }
}
