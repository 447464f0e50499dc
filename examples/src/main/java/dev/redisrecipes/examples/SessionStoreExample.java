package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Login;
import dev.redisrecipes.web.SessionStore;
import java.util.Map;

/** A user signs in on two devices, and changes the password on one. */
public final class SessionStoreExample {
  private SessionStoreExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      SessionStore sessions = SessionStore.of(recipes, "web");
      String laptopCookie = sessions.start("ada", Map.of("device", "laptop")).token();
      String phoneCookie = sessions.start("ada", Map.of("device", "phone")).token();

      // At each request:
      Login login = sessions.find(laptopCookie).orElseThrow();
      sessions.view(login.id(), "teapot");
      System.out.println(
          login.user().orElse("A guest") + " viewed " + sessions.recentlyViewed(login.id()));
      for (Login each : sessions.list("ada", 20).items()) {
        System.out.println("Signed in on a " + each.attributes().get("device"));
      }

      // After the change of password:
      laptopCookie = sessions.rotate(laptopCookie).orElseThrow();
      sessions.endOthers(login);
      System.out.println("The phone is signed in: " + sessions.find(phoneCookie).isPresent());
      sessions.logOut(laptopCookie);
    }
  }
}
