package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.RunOnce;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A daily timer fires on three instances, and one of them sends the report. */
public final class RunOnceExample {
  private RunOnceExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      RunOnce report = RunOnce.of(recipes, "daily-report");
      // The tick is when the run was due, which is the same everywhere, and not the time now.
      Instant tick = Instant.now().truncatedTo(ChronoUnit.DAYS);

      for (String instance : List.of("Instance 1", "Instance 2", "Instance 3")) {
        if (!report.run(tick, lease -> System.out.println(instance + " sends the report"))) {
          System.out.println(instance + " skips it");
        }
      }
    }
  }
}
