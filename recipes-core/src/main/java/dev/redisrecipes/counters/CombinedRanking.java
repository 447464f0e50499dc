package dev.redisrecipes.counters;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Several days as one ranking, combined here since a union in Redis would write, and hold it up. It
 * reads what a call needs, and keeps that.
 *
 * <p>The leaders come from the head of each day. Whoever is in no head scores no better on each day
 * than that head's last member, which bounds its combined score. So those who beat the bound are
 * the top of the whole ranking. Any other question reads every score.
 */
final class CombinedRanking extends Ranking {
  static final int HEAD = 500;

  /** Each head's members are looked up in every other day, which grows with the square of this. */
  private static final int MOST_DAYS_BY_HEADS = 31;

  private final List<LiveRanking> days;
  private final int sign;
  private final boolean sums;
  private volatile @Nullable Ranking leaders;
  private volatile @Nullable Ranking everyone;

  /** By the sum of a member's days, or else by the best of them. */
  CombinedRanking(List<LiveRanking> days, int sign, boolean sums) {
    this.days = days;
    this.sign = sign;
    this.sums = sums;
  }

  @Override
  public long size() {
    return everyone().size();
  }

  @Override
  List<Standing> range(long firstIndex, int count) {
    if (everyone == null && firstIndex + count < HEAD && days.size() <= MOST_DAYS_BY_HEADS) {
      Ranking top = leaders();
      if (firstIndex + count <= top.size()) {
        return top.range(firstIndex, count);
      }
    }
    return everyone().range(firstIndex, count);
  }

  @Override
  List<Standing> neighbourhood(String member, int eachSide) {
    return everyone().neighbourhood(member, eachSide);
  }

  private Ranking leaders() {
    Ranking known = leaders;
    if (known == null) {
      known = readLeaders();
      leaders = known;
    }
    return known;
  }

  private Ranking everyone() {
    Ranking known = everyone;
    if (known == null) {
      Map<String, Long> scores = new HashMap<>();
      days.forEach(day -> mergeInto(scores, day.scores()));
      known = new SnapshotRanking(scores, sign);
      everyone = known;
    }
    return known;
  }

  private Ranking readLeaders() {
    Map<String, Long> scores = new HashMap<>();
    Set<String> candidates = new HashSet<>();
    List<LiveRanking> longDays = new ArrayList<>();
    List<Long> lastScores = new ArrayList<>();
    for (LiveRanking day : days) {
      List<Standing> head = day.range(0, HEAD);
      head.forEach(each -> candidates.add(each.member()));
      if (head.size() < HEAD) {
        head.forEach(each -> scores.merge(each.member(), each.score(), this::combine));
      } else {
        longDays.add(day);
        long last = head.get(HEAD - 1).score();
        // In a sum, to be absent on a day may beat that head's last score.
        lastScores.add(sums ? better(last, 0) : last);
      }
    }
    longDays.forEach(day -> mergeInto(scores, day.scoresOf(List.copyOf(candidates))));
    lastScores.stream()
        .reduce(this::combine)
        .ifPresent(bound -> scores.values().removeIf(score -> sign * score >= sign * bound));
    Ranking top = new SnapshotRanking(scores, sign);
    if (longDays.isEmpty()) {
      everyone = top;
    }
    return top;
  }

  private void mergeInto(Map<String, Long> scores, Map<String, Long> day) {
    day.forEach((member, score) -> scores.merge(member, score, this::combine));
  }

  private long combine(long a, long b) {
    return sums ? Math.addExact(a, b) : better(a, b);
  }

  private long better(long a, long b) {
    return sign < 0 ? Math.max(a, b) : Math.min(a, b);
  }
}
