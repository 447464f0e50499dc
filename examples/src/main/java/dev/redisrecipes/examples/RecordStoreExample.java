package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.records.RecordStore;
import dev.redisrecipes.records.ValueTakenException;

/** User accounts whose logins are unique, however they are typed. */
public final class RecordStoreExample {
  private RecordStoreExample() {}

  record User(String login, String city, long visits) {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      RecordStore<User> users =
          RecordStore.builder(recipes, "users", User.class).unique("login").build();
      users.put("7", new User("Ada", "London", 0));
      try {
        users.put("8", new User("ADA", "Paris", 0));
      } catch (ValueTakenException e) {
        System.out.println("That " + e.field() + " is taken");
      }

      users.increment("7", "visits", 1);
      users.setField("7", "city", "Turin");
      // This runs again if another write comes between.
      users.update("7", user -> new User(user.login(), user.city(), user.visits() * 10));

      System.out.println(users.findBy("login", "ada").orElseThrow().value());
    }
  }
}
