package dev.redisrecipes.proof.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.ActivityBitmap;
import dev.redisrecipes.counters.Counter;
import dev.redisrecipes.counters.IdSequence;
import dev.redisrecipes.counters.Leaderboard;
import dev.redisrecipes.counters.Standing;
import dev.redisrecipes.counters.UniqueCounter;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

final class CounterExhibit implements Exhibit {
  private static final LocalDate DAY = LocalDate.ofInstant(StorageFormatTest.THEN, ZoneOffset.UTC);

  @Override
  public void write(Recipes recipes) {
    Counter.of(recipes, "views").add("/{home}", Long.MAX_VALUE);
    assertThat(orders(recipes).next()).isEqualTo(1);
    UniqueCounter.of(recipes, "exact").addAll(DAY, List.of("ada", "bob"));
    approximate(recipes).addAll(DAY, List.of("ada", "bob", "eve"));
    ActivityBitmap.of(recipes, "app").markAll(DAY, List.of(7L, Long.MAX_VALUE));
    Leaderboard board = Leaderboard.of(recipes, "points");
    board.add(DAY.minusDays(1), "ada", 40);
    board.add(DAY, "ada", 2);
  }

  @Override
  public void open(Recipes recipes) {
    assertThat(Counter.of(recipes, "views").get("/{home}")).isEqualTo(Long.MAX_VALUE);
    assertThat(orders(recipes).next()).isEqualTo(11);
    assertThat(UniqueCounter.of(recipes, "exact").count(DAY)).isEqualTo(2);
    assertThat(approximate(recipes).count(DAY)).isEqualTo(3);
    assertThat(ActivityBitmap.of(recipes, "app").activeOn(DAY))
        .containsExactlyInAnyOrder(7L, Long.MAX_VALUE);
    Leaderboard board = Leaderboard.of(recipes, "points");
    assertThat(board.allTime().top(9)).containsExactly(new Standing(1, "ada", 42));
    assertThat(board.day(DAY).top(9)).containsExactly(new Standing(1, "ada", 2));
  }

  private static IdSequence orders(Recipes recipes) {
    return IdSequence.builder(recipes, "orders").startAt(1).blockSize(10).build();
  }

  private static UniqueCounter approximate(Recipes recipes) {
    return UniqueCounter.builder(recipes, "rough").approximate().build();
  }
}
