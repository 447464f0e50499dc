package dev.redisrecipes.locks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A limited number of permits across processes. Each grant is a renewing {@link Lease} with a
 * token.
 *
 * <ul>
 *   <li><b>Bounded.</b> No grant takes the permits that are out above the limit. A request gets all
 *       its permits or none.
 *   <li><b>Fair.</b> Requests are granted in order of arrival, so small ones wait behind a large
 *       one rather than starve it.
 *   <li><b>Crashes and failures.</b> As for {@link DistributedLock}: a dead holder's permits return
 *       after one lease, a late release adds none, a lost reply grants once, and an outage is an
 *       exception.
 *   <li><b>Cost.</b> One key in one slot, and none while no permit is out and no limit is stored.
 * </ul>
 *
 * <pre>{@code
 * try (Lease two = FairSemaphore.of(recipes, "gpus", 4).acquire(2)) {
 *   train();
 * }
 * }</pre>
 */
public final class FairSemaphore {
  private static final Script SET_LIMIT =
      Script.load(FairSemaphore.class, "set-limit", Effect.ONCE);

  private final Line line;

  private FairSemaphore(Line line) {
    this.line = line;
  }

  /**
   * The semaphore of this name, with a lease of 15 s. The limit applies unless {@link #setLimit}
   * has stored one.
   */
  public static FairSemaphore of(Recipes recipes, String name, int limit) {
    return builder(recipes, name, limit).build();
  }

  public static Builder builder(Recipes recipes, String name, int limit) {
    return new Builder(Line.of(recipes, LineKind.SEMAPHORE, name, 1, positive(limit, "limit")));
  }

  /** Waits for one permit. */
  public Lease acquire() throws InterruptedException {
    return acquire(1);
  }

  /**
   * Waits for this many permits.
   *
   * @throws IllegalArgumentException if they are more than the limit, or the limit drops below them
   *     before their turn
   */
  public Lease acquire(int permits) throws InterruptedException {
    return wanting(permits).acquire();
  }

  /** Takes one permit if it is free and nobody waits. */
  public Optional<Lease> tryAcquire() {
    return tryAcquire(1);
  }

  /** Takes this many permits if they are free and nobody waits. */
  public Optional<Lease> tryAcquire(int permits) {
    return wanting(permits).tryAcquire();
  }

  /** Waits up to {@code wait} for one permit. */
  public Optional<Lease> tryAcquire(Duration wait) throws InterruptedException {
    return tryAcquire(1, wait);
  }

  /** Waits up to {@code wait} for this many permits. */
  public Optional<Lease> tryAcquire(int permits, Duration wait) throws InterruptedException {
    return wanting(permits).tryAcquire(wait);
  }

  /**
   * Stores a limit for every handle of this name. A higher one admits waiters at once. Under a
   * lower one holders keep their permits, and nobody is admitted until enough have returned.
   */
  public void setLimit(int limit) {
    storeLimit(positive(limit, "limit"));
  }

  /** Removes the stored limit, so that each handle's own applies again. */
  public void clearLimit() {
    storeLimit(0);
  }

  /** The limit in force for this handle. */
  public int limit() {
    return limitOf(Roster.read(line));
  }

  /** How many permits are not out. Waiters have the first claim to them. */
  public int available() {
    Roster roster = Roster.read(line);
    return (int)
        Math.max(
            0, limitOf(roster) - roster.holders().stream().mapToLong(Participant::permits).sum());
  }

  /** Who holds permits, in order of arrival. */
  public List<Participant> holders() {
    return Roster.read(line).holders();
  }

  /** Who waits, first in line first. */
  public List<Participant> waiters() {
    return Roster.read(line).waiters();
  }

  /** As {@link DistributedLock#forceRelease(long)}, for the holder with this token. */
  @CanIgnoreReturnValue
  public boolean forceRelease(long token) {
    return Roster.read(line).revoke(held -> held == token);
  }

  private Line wanting(int permits) {
    return line.withWeight(positive(permits, "count of permits"));
  }

  private int limitOf(Roster roster) {
    return roster.storedLimit() > 0 ? roster.storedLimit() : line.limit();
  }

  private void storeLimit(int limit) {
    if (LineReply.of(line.backend().run(SET_LIMIT.call(line.key()).arg("").arg(limit)))
            .millisUntilMove()
        == 0) {
      Tickets.of(line.backend()).tidy(line.key());
    }
  }

  private static int positive(int count, String what) {
    return (int) Limits.between(count, 1, Integer.MAX_VALUE, what);
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private Line line;

    private Builder(Line line) {
      this.line = line;
    }

    /** See {@link DistributedLock.Builder#lease}. */
    public Builder lease(Duration lease) {
      line = line.withLease(lease);
      return this;
    }

    /** See {@link DistributedLock.Builder#longestHold}. */
    public Builder longestHold(Duration longestHold) {
      line = line.withLongestHold(longestHold);
      return this;
    }

    public FairSemaphore build() {
      return new FairSemaphore(line);
    }
  }
}
