package dev.redisrecipes.locks;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Keeps one of several candidates in the lead.
 *
 * <ul>
 *   <li><b>One leader.</b> A term is a {@link Lease}. A leader that is cut off stops being one, and
 *       is told, before the next is elected. It then stands again.
 *   <li><b>Fair.</b> The candidate that has stood longest is next. It takes over at once from a
 *       leader that steps down or closes, and within one lease from one that dies.
 *   <li><b>Fenced.</b> Each term has a token greater than all before it, which stops a leader that
 *       was paused.
 *   <li><b>Cost.</b> A thread for each candidacy, and one key in one slot while anyone stands.
 * </ul>
 */
public final class LeaderElection {
  /** Told of a candidate's terms, in order, on a thread of the candidacy's own. */
  public interface Listener {
    /**
     * The term has begun. This may return at once, or do the leader's work until it is interrupted,
     * which it is when the term ends. If it throws, the candidate steps down.
     */
    void onElected(long token) throws Exception;

    /**
     * The term is over. After a step down, the next leader is elected only once this has returned.
     */
    default void onDeposed() {}
  }

  /** Who leads, and in which process. */
  public record Leader(String name, Participant holder) {}

  private final Line line;

  private LeaderElection(Line line) {
    this.line = line;
  }

  /** The election of this name, with a lease of 15 s. */
  public static LeaderElection of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(Line.of(recipes, LineKind.ELECTION, name, 1, 1));
  }

  /**
   * Stands under a name until the candidacy is closed. It returns at once, and rides out any
   * outage.
   */
  public Candidacy stand(String candidate, Listener listener) {
    return Candidacy.begin(
        line.withOwner(Owner.THIS_PROCESS.standingAs(Limits.name(candidate, "candidate's name"))),
        requireNonNull(listener, "listener"));
  }

  /** The leader, as Redis has it now. Anyone may ask, candidate or not. */
  public Optional<Leader> leader() {
    return Roster.read(line).entries().stream()
        .filter(entry -> entry.status() == Status.HELD)
        .findFirst()
        .map(entry -> new Leader(entry.owner().candidate(), entry.participant()));
  }

  /** The names of all who stand: the leader, then those who follow in turn. */
  public List<String> candidates() {
    return Roster.read(line).entries().stream().map(entry -> entry.owner().candidate()).toList();
  }

  /**
   * Ends the present term as {@link DistributedLock#forceRelease()} does. The deposed leader stands
   * again.
   */
  @CanIgnoreReturnValue
  public boolean forceRelease() {
    return Roster.read(line).revoke(token -> true);
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private Line line;

    private Builder(Line line) {
      this.line = line;
    }

    /** How long there is no leader after one dies; see {@link DistributedLock.Builder#lease}. */
    public Builder lease(Duration lease) {
      line = line.withLease(lease);
      return this;
    }

    public LeaderElection build() {
      return new LeaderElection(line);
    }
  }
}
