package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.ActivityBitmap;
import java.time.LocalDate;
import java.util.List;

/** Daily active users, and how many come back. */
public final class ActivityBitmapExample {
  private ActivityBitmapExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      ActivityBitmap activity = ActivityBitmap.of(recipes, "app");
      LocalDate today = activity.today();
      LocalDate yesterday = today.minusDays(1);
      activity.markAll(yesterday, List.of(1L, 2L, 3L, 4L));
      activity.markAll(today, List.of(4L, 5L));

      System.out.println(
          activity.countAny(yesterday, today)
              + " on either day, "
              + activity.countEvery(yesterday, today)
              + " on both");
      System.out.println("Retention: " + activity.retention(yesterday, today).rate());
    }
  }
}
