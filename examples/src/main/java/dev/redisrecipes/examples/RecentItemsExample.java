package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.records.RecentItems;
import java.time.Duration;
import java.util.List;

/** Each user's recent contacts, completed as they type. */
public final class RecentItemsExample {
  private RecentItemsExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      RecentItems contacts =
          RecentItems.builder(recipes, "contacts").expireAfter(Duration.ofDays(90)).build();
      for (String contact : List.of("Jean", "Bob", "Jeff", "Jean")) {
        contacts.add("ada", contact);
      }
      System.out.println(contacts.get("ada"));
      System.out.println(contacts.startingWith("ada", "je"));
    }
  }
}
