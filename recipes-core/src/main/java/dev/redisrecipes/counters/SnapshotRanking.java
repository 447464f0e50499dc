package dev.redisrecipes.counters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Scores that were combined in this JVM, in the order that Redis would give them. */
final class SnapshotRanking extends Ranking {
  private final List<Standing> standings = new ArrayList<>();
  private final Map<String, Integer> indexByMember = new HashMap<>();

  SnapshotRanking(Map<String, Long> scores, int sign) {
    List<Map.Entry<String, Long>> sorted = new ArrayList<>(scores.entrySet());
    sorted.sort(
        Comparator.<Map.Entry<String, Long>>comparingLong(entry -> sign * entry.getValue())
            .thenComparing(entry -> entry.getKey().getBytes(UTF_8), Arrays::compareUnsigned));
    for (Map.Entry<String, Long> entry : sorted) {
      indexByMember.put(entry.getKey(), standings.size());
      standings.add(new Standing(standings.size() + 1L, entry.getKey(), entry.getValue()));
    }
  }

  @Override
  public long size() {
    return standings.size();
  }

  @Override
  List<Standing> range(long firstIndex, int count) {
    return List.copyOf(
        standings.subList(
            (int) Math.min(firstIndex, size()), (int) Math.min(firstIndex + count, size())));
  }

  @Override
  List<Standing> neighbourhood(String member, int eachSide) {
    Integer index = indexByMember.get(member);
    if (index == null) {
      return List.of();
    }
    int first = Math.max(0, index - eachSide);
    return range(first, index + eachSide - first + 1);
  }
}
