package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.Leaderboard;
import dev.redisrecipes.counters.Standing;

/** A game's best players, of all time and of the week. */
public final class LeaderboardExample {
  private LeaderboardExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Leaderboard board = Leaderboard.of(recipes, "points");
      board.add(board.today().minusDays(30), "cy", 100);
      board.add("bob", 40);
      board.add("ada", 40);

      for (Standing each : board.allTime().top(10)) {
        System.out.println(each.rank() + ". " + each.member() + " " + each.score());
      }
      System.out.println(
          "This week bob is number " + board.lastDays(7).standing("bob").orElseThrow().rank());
    }
  }
}
