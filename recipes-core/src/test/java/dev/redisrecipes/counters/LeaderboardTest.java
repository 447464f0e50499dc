package dev.redisrecipes.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.RefusedException;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaderboardTest extends Fixture {
  private static final List<String> MEMBERS = List.of("Zoe", "ada", "bob", "cy", "é", "～", "😀");

  private static List<Standing> ranked(Map<String, Long> scores, int sign) {
    List<String> order =
        MEMBERS.stream()
            .filter(scores::containsKey)
            .sorted(Comparator.comparing(member -> sign * scores.get(member)))
            .toList();
    return order.stream()
        .map(member -> new Standing(order.indexOf(member) + 1, member, scores.get(member)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void everyRankingFollowsAModelWithTiesInByteOrder(int sign) {
    Leaderboard board =
        sign < 0
            ? Leaderboard.of(recipes, "game")
            : Leaderboard.builder(recipes, "game").lowestFirst().build();
    // Both days stay among the last five if midnight passes.
    List<LocalDate> days = List.of(board.today().minusDays(1), board.today());
    Map<String, Long> allTime = new HashMap<>();
    List<Map<String, Long>> daily = List.of(new HashMap<>(), new HashMap<>());
    BinaryOperator<Long> best = sign < 0 ? Math::max : Math::min;
    Random random = new Random(6);
    for (int step = 0; step < 150; step++) {
      String member = MEMBERS.get(random.nextInt(MEMBERS.size()));
      long points = random.nextInt(5) - 2L;
      int day = random.nextInt(2);
      int choice = random.nextInt(10);
      if (choice == 0) {
        assertThat(board.remove(member)).isEqualTo(allTime.remove(member) != null);
        daily.forEach(scores -> scores.remove(member));
      } else if (choice < 4) {
        assertThat(board.add(days.get(day), member, points))
            .isEqualTo(allTime.merge(member, points, Long::sum));
        daily.get(day).merge(member, points, Long::sum);
      } else if (choice < 7) {
        assertThat(board.keepBest(days.get(day), member, points))
            .isEqualTo(allTime.merge(member, points, best));
        daily.get(day).merge(member, points, best);
      } else {
        board.set(days.get(day), member, points);
        allTime.put(member, points);
        daily.get(day).put(member, points);
      }
      check(board.allTime(), ranked(allTime, sign), member);
      check(board.day(days.get(day)), ranked(daily.get(day), sign), member);
      check(board.lastDays(5), ranked(merged(daily, Long::sum), sign), member);
      check(board.bestOfLastDays(5), ranked(merged(daily, best), sign), member);
    }
  }

  private static Map<String, Long> merged(
      List<Map<String, Long>> days, BinaryOperator<Long> combiner) {
    return days.stream()
        .flatMap(day -> day.entrySet().stream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, combiner));
  }

  private static void check(Ranking ranking, List<Standing> expected, String member) {
    Optional<Standing> own =
        expected.stream().filter(each -> each.member().equals(member)).findFirst();
    assertThat(ranking.top(10)).isEqualTo(expected);
    assertThat(ranking.from(3, 2)).isEqualTo(expected.stream().skip(2).limit(2).toList());
    assertThat(ranking.size()).isEqualTo(expected.size());
    assertThat(ranking.standing(member)).isEqualTo(own);
    assertThat(ranking.around(member, 2))
        .isEqualTo(
            expected.stream()
                .filter(each -> own.isPresent() && Math.abs(each.rank() - own.get().rank()) <= 2)
                .toList());
  }

  @Test
  void scoresAreExactToTheLimitAndARefusalFailsNoOtherCaller() throws Exception {
    Leaderboard board = Leaderboard.of(recipes, "game");
    board.set("ada", Leaderboard.LARGEST_SCORE - 1);
    assertThat(board.add("ada", 1)).isEqualTo(Leaderboard.LARGEST_SCORE);
    Background.inParallel(
        8,
        thread -> {
          for (int i = 0; i < 50; i++) {
            board.add("bob", 1);
            assertThatThrownBy(() -> board.add("ada", 1)).isInstanceOf(RefusedException.class);
          }
        });
    assertThatThrownBy(() -> board.addAll(Map.of("ada", 1L, "bob", 1L)))
        .hasMessageContaining("1 to ada");
    assertThat(board.allTime().top(2))
        .extracting(Standing::score)
        .containsExactly(Leaderboard.LARGEST_SCORE, 401L);
    assertThatThrownBy(() -> board.set("ada", Long.MAX_VALUE))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void theLastDaysCoverMoreMembersThanOneScanStep() {
    Leaderboard board = Leaderboard.of(recipes, "game");
    board.addAll(LongStream.range(0, 1500).boxed().collect(Collectors.toMap(i -> "m" + i, i -> i)));
    board.add(board.today().minusDays(3), "m0", 9999);
    assertThat(board.lastDays(3).standing("m0")).contains(new Standing(1500, "m0", 0));
  }

  @Test
  void anAllTimeBoardKeepsNoDays() {
    Leaderboard board = Leaderboard.builder(recipes, "game").allTimeOnly().build();
    board.add("ada", 1);
    assertThat(keys()).hasSize(2);
    assertThatThrownBy(() -> board.lastDays(7)).hasMessageContaining("allTimeOnly");
  }

  @Test
  void aMemberLeavesEveryRankingInOneCall() {
    FaultProxy proxy = proxy();
    Leaderboard board = Leaderboard.of(client(proxy.uri()), "game");
    board.remove("nobody");
    board.add("ada", 1);
    board.add(board.today().minusDays(1), "ada", 1);
    proxy.record();
    assertThat(board.remove("ada")).isTrue();
    assertThat(proxy.countSent("\r\nada\r\n")).isEqualTo(1);
    assertThat(board.lastDays(5).size()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void theTopOfLongDaysIsThatOfAllTheirScores(int sign) {
    FaultProxy proxy = proxy();
    Leaderboard.Builder builder = Leaderboard.builder(client(proxy.uri()), "game");
    Leaderboard board = (sign < 0 ? builder : builder.lowestFirst()).build();
    LocalDate today = board.today();
    Random random = new Random(7);
    for (int day = 0; day < 3; day++) {
      Map<String, Double> stored = new HashMap<>();
      IntStream.range(0, day == 0 ? 100 : 2000)
          .forEach(i -> stored.put("m" + random.nextInt(2500), (double) -random.nextInt(1000)));
      stored.put("steady", -650.0);
      jedis.zadd(redis.namespace() + ":board:{game}:" + today.minusDays(day), stored);
    }
    for (Supplier<Ranking> ranking :
        List.<Supplier<Ranking>>of(() -> board.lastDays(5), () -> board.bestOfLastDays(5))) {
      List<Standing> all = ranking.get().top(1000);
      for (int count : List.of(1, 100, 300, 499)) {
        assertThat(ranking.get().top(count)).isEqualTo(all.subList(0, count));
      }
    }
    proxy.record();
    assertThat(board.lastDays(5).top(10)).hasSize(10);
    assertThat(proxy.countSent("ZSCAN")).isZero();
  }
}
