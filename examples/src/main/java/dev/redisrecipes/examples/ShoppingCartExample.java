package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Login;
import dev.redisrecipes.web.SessionStore;
import dev.redisrecipes.web.ShoppingCart;

/** A guest fills a cart, and keeps its items on signing in. */
public final class ShoppingCartExample {
  private ShoppingCartExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      SessionStore sessions = SessionStore.of(recipes, "web");
      ShoppingCart carts = ShoppingCart.of(recipes, "shop");
      carts.ofUser("ada").set("tea", 1);

      Login guest = sessions.startGuest().login();
      carts.ofLogin(sessions, guest).add("tea", 2);
      carts.ofLogin(sessions, guest).add("teapot", 1);

      Login ada = sessions.start("ada", guest.attributes()).login();
      carts.merge(sessions, guest, "ada");
      sessions.end(guest.id());

      ShoppingCart.Cart cart = carts.ofLogin(sessions, ada);
      System.out.println(cart.count() + " items: " + cart.items());
      cart.clear();
    }
  }
}
