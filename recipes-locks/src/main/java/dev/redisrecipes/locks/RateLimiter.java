package dev.redisrecipes.locks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Limits how often each subject, such as a user or an address, may do something, across processes.
 *
 * <ul>
 *   <li><b>Exact.</b> A subject that has been idle may spend its burst at once, and earns requests
 *       back evenly, on the server's clock and with no rounding. In any time t it gets at most
 *       burst + rate × t. A refusal costs it nothing.
 *   <li><b>Failures.</b> A decision is one script, which is sent once: after a lost reply it ends
 *       in {@code OutcomeUnknownException}, and an outage is never a refusal. It waits for no
 *       replica, so a failover or an eviction can give a subject back what it had just spent.
 *   <li><b>Cost.</b> One key of 24 bytes for each subject, spread over slots, which goes once the
 *       burst is whole again.
 * </ul>
 */
public final class RateLimiter {
  private static final Script SPEND = Script.load(RateLimiter.class, "spend", Effect.WRITE);

  /** A waiter pays at most this long before its turn, so one that is interrupted wastes no more. */
  private static final Duration BOOKING_WINDOW = Duration.ofSeconds(1);

  /**
   * The answer to a request.
   *
   * @param remaining how much more the subject could spend at once
   * @param retryAfter how long until the same request would be allowed; zero if it was
   * @param resetAfter how long until the whole burst is back
   */
  public record Decision(
      boolean allowed, long remaining, Duration retryAfter, Duration resetAfter) {}

  private final Backend backend;
  private final String name;
  private final Rate rate;
  private final byte[] termsForOne;

  private RateLimiter(Backend backend, String name, Rate rate) {
    this.backend = backend;
    this.name = name;
    this.rate = rate;
    this.termsForOne = rate.terms(1, Duration.ZERO);
  }

  /** Allows each subject {@code limit} in each {@code period}, with a burst of the same size. */
  public static RateLimiter of(Recipes recipes, String name, long limit, Duration period) {
    return builder(recipes, name, limit, period).build();
  }

  public static Builder builder(Recipes recipes, String name, long limit, Duration period) {
    return new Builder(
        recipes.backend(), Limits.name(name, "name"), new Rate(limit, period, limit));
  }

  /** Decides at once on a request that costs 1. */
  public Decision tryAcquire(String subject) {
    return spend(key(subject), 1, termsForOne);
  }

  /** Decides at once on a request that costs from 1 up to the burst. */
  public Decision tryAcquire(String subject, long cost) {
    return spend(key(subject), cost, rate.terms(cost, Duration.ZERO));
  }

  /** Waits until a request that costs 1 is allowed. */
  @CanIgnoreReturnValue
  public Decision acquire(String subject) throws InterruptedException {
    return acquire(subject, 1);
  }

  /** Waits until the request is allowed. */
  @CanIgnoreReturnValue
  public Decision acquire(String subject, long cost) throws InterruptedException {
    return tryAcquire(subject, cost, ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Waits up to {@code wait} for the request to be allowed. It refuses as soon as it is clear that
   * this is too short.
   */
  public Decision tryAcquire(String subject, long cost, Duration wait) throws InterruptedException {
    Key key = key(subject);
    long deadline = System.nanoTime() + Limits.waitNanos(wait);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    ReentrantLock localQueue =
        backend.shared(List.of(RateLimiter.class, key), () -> new ReentrantLock(true));
    Decision decision = book(key, cost, localQueue.isLocked() ? System.nanoTime() : deadline);
    // Only the first of a client's waiters asks Redis again.
    if (canWait(decision, deadline)) {
      if (!localQueue.tryLock(deadline - System.nanoTime(), NANOSECONDS)) {
        // The whole wait went by behind another waiter, so that refusal is out of date.
        return tryAcquire(subject, cost);
      }
      try {
        decision = bookWhenNear(key, cost, deadline);
      } finally {
        localQueue.unlock();
      }
    }
    if (!decision.allowed()) {
      return decision;
    }
    NANOSECONDS.sleep(decision.retryAfter().toNanos());
    return new Decision(
        true,
        decision.remaining(),
        Duration.ZERO,
        decision.resetAfter().minus(decision.retryAfter()));
  }

  /** Gives a subject its whole burst back. */
  public void reset(String subject) {
    backend.run(Call.command(Effect.WRITE, "DEL").key(key(subject)));
  }

  private Decision bookWhenNear(Key key, long cost, long deadline) throws InterruptedException {
    while (true) {
      CountDownLatch wake = Sleepers.of(backend).nextWake();
      Decision decision = book(key, cost, deadline);
      if (!canWait(decision, deadline)) {
        return decision;
      }
      // Looking once a second also notices a reset.
      long nap =
          Math.min(
              Limits.waitNanos(decision.retryAfter().minus(BOOKING_WINDOW.dividedBy(2))),
              BOOKING_WINDOW.toNanos());
      var unused = wake.await(nap, NANOSECONDS);
    }
  }

  private static boolean canWait(Decision decision, long deadline) {
    return !decision.allowed()
        && Limits.waitNanos(decision.retryAfter()) < deadline - System.nanoTime();
  }

  private Decision book(Key key, long cost, long deadline) {
    return spend(
        key,
        cost,
        rate.terms(
            cost,
            Duration.ofNanos(
                Math.max(0, Math.min(deadline - System.nanoTime(), BOOKING_WINDOW.toNanos())))));
  }

  private Decision spend(Key key, long cost, byte[] terms) {
    return rate.decide(cost, backend.run(SPEND.call(key).arg(terms)));
  }

  private Key key(String subject) {
    return backend.key("rate", name, Limits.name(subject, "subject"));
  }

  /** The settings of a handle. Handles of one name may differ in them, as during a deploy. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private Rate rate;

    private Builder(Backend backend, String name, Rate rate) {
      this.backend = backend;
      this.name = name;
      this.rate = rate;
    }

    /**
     * How much an idle subject may spend at once; by default the limit. With 1, requests are evenly
     * spaced.
     */
    public Builder burst(long burst) {
      rate = new Rate(rate.limit(), rate.period(), burst);
      return this;
    }

    public RateLimiter build() {
      return new RateLimiter(backend, name, rate);
    }
  }
}
