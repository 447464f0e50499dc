package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.User;
import dev.redisrecipes.social.Users;
import java.util.List;
import java.util.Map;

/** Sign-ups whose logins differ in more than letter case. */
public final class UsersExample {
  private UsersExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Users users = Users.of(recipes, "main");
      for (String login : List.of("Élodie", "ÉLODIE")) {
        boolean isNew = users.signUp(login, Map.of("city", "Paris")).isPresent();
        System.out.println(login + (isNew ? " has signed up" : " is taken"));
      }
      User user = users.findByLogin("élodie").orElseThrow();
      System.out.println(
          users.editProfile(user.id(), Map.of("city", "Lyon")).orElseThrow().profile());
    }
  }
}
