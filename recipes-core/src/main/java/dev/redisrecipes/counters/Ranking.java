package dev.redisrecipes.counters;

import dev.redisrecipes.spi.Limits;
import java.util.List;
import java.util.Optional;

/**
 * The order of a {@link Leaderboard} over some time: best first, and equal scores by the members'
 * UTF-8 bytes.
 */
public abstract class Ranking {
  private static final int MOST_A_READ = 1000;

  Ranking() {}

  /** The best 1 to 1,000. */
  public final List<Standing> top(int count) {
    return from(1, count);
  }

  /** Up to 1,000 standings from a rank on. */
  public final List<Standing> from(long rank, int count) {
    return range(
        Limits.between(rank, 1, Long.MAX_VALUE - MOST_A_READ, "rank") - 1,
        (int) Limits.between(count, 1, MOST_A_READ, "count"));
  }

  /** A member's rank and score. */
  public final Optional<Standing> standing(String member) {
    return around(member, 0).stream().findFirst();
  }

  /** A member with up to 500 neighbours on each side, or nobody if it has no score. */
  public final List<Standing> around(String member, int eachSide) {
    return neighbourhood(
        Limits.name(member, "member"),
        (int) Limits.between(eachSide, 0, MOST_A_READ / 2, "count of neighbours"));
  }

  /** How many members have a score. */
  public abstract long size();

  abstract List<Standing> range(long firstIndex, int count);

  abstract List<Standing> neighbourhood(String member, int eachSide);
}
