package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import java.util.List;
import java.util.Map;

/** Where each user lives, in two bytes. */
public final class LocationStoreExample {
  private LocationStoreExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      LocationStore homes = LocationStore.of(recipes, "homes");
      homes.set(7, Location.of("US", "CA"));
      homes.setAll(Map.of(8L, Location.of("US", "NY"), 1L << 60, Location.of("FR", "Bretagne")));

      System.out.println("User 7 lives in " + homes.get(7).orElseThrow().region());
      System.out.println("Everyone: " + homes.count().byCountry());
      System.out.println("Friends in the US: " + homes.count(List.of(8L, 9L)).byRegion("US"));
    }
  }
}
