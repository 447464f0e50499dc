package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Raffle;
import java.util.List;

/** Two tiers of prizes, with no repeated winner. */
public final class RaffleExample {
  private RaffleExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Raffle raffle = Raffle.of(recipes, "spring-party");
      raffle.enterAll(List.of("ada", "bob", "cy", "di", "ada"));
      System.out.println(raffle.entrantCount() + " have entered");

      System.out.println("Bicycle: " + raffle.draw("bicycle", 1));
      System.out.println("Books: " + raffle.draw("books", 2));
      // A draw is recorded, so a retry gets the same winners.
      System.out.println("Books: " + raffle.draw("books", 2));
    }
  }
}
