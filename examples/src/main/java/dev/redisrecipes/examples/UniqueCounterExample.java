package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.UniqueCounter;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** Distinct visitors for each day and for a week. */
public final class UniqueCounterExample {
  private UniqueCounterExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      UniqueCounter visitors =
          UniqueCounter.builder(recipes, "site")
              .zone(ZoneId.of("Europe/Paris"))
              .retention(Duration.ofDays(90))
              .build();
      LocalDate today = visitors.today();
      visitors.addAll(today.minusDays(1), List.of("ada", "bob"));
      visitors.addAll(today, List.of("ada", "cy", "ada"));
      System.out.println(
          visitors.count(today)
              + " today, "
              + visitors.count(today.minusDays(6), today)
              + " this week");
    }
  }
}
