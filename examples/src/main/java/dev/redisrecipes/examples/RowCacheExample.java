package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.RowCache;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** An exchange rate that one instance fetches every minute, and that all read without waiting. */
public final class RowCacheExample {
  private RowCacheExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      RowCache<BigDecimal> rates = RowCache.of(recipes, "rates", BigDecimal.class);
      rates.schedule("EUR", Duration.ofMinutes(1));
      try (RowCache.Refresher refresher =
          rates.refresh(currency -> Optional.of(new BigDecimal("1.08")))) {
        // Only the very first load leaves a reader with nothing.
        while (rates.get("EUR").isEmpty()) {
          Thread.sleep(10);
        }
        RowCache.Row<BigDecimal> euro = rates.get("EUR").orElseThrow();
        boolean fresh = euro.age().compareTo(Duration.ofMinutes(5)) < 0;
        System.out.println(euro.value().orElseThrow() + (fresh ? ", fresh" : ", stale"));
        System.out.println("Refreshed here: " + refresher.isActive());
      }
    }
  }
}
