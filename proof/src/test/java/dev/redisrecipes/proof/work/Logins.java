package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.SessionStore;
import dev.redisrecipes.web.ShoppingCart;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A login stays until its logout and never comes back, and a guest's cart is merged once. */
final class Logins implements Workload {
  private final Set<String> live = ConcurrentHashMap.newKeySet();
  private final Set<String> ended = ConcurrentHashMap.newKeySet();
  private final Set<String> guests = ConcurrentHashMap.newKeySet();
  private final Ledger merges = new Ledger("merges");

  @Override
  public Step join(Recipes client) {
    SessionStore sessions = sessions(client);
    ShoppingCart carts = ShoppingCart.of(client, "shop");
    return random -> {
      SessionStore.Started guest = sessions.startGuest();
      guests.add(guest.token());
      carts.ofLogin(sessions, guest.login()).add("tea", 1);
      merges.attempt(Ledger.newId(), () -> carts.merge(sessions, guest.login(), "ada"));
      assertThat(sessions.logOut(guest.token())).as("the login was there to end").isTrue();
      ended.add(guest.token());
      live.add(sessions.start("ada").token());
    };
  }

  @Override
  public void check(Recipes client) {
    SessionStore sessions = sessions(client);
    assertThat(live.stream().filter(token -> sessions.find(token).isEmpty()).count())
        .as("lost logins")
        .isZero();
    assertThat(ended.stream().filter(token -> sessions.find(token).isPresent()).count())
        .as("undone logouts")
        .isZero();
    eventually()
        .untilAsserted(
            () -> merges.assertCounted(ShoppingCart.of(client, "shop").ofUser("ada").count()));
  }

  @Override
  public void tidy(Recipes client) {
    Sets.difference(guests, ended).forEach(sessions(client)::logOut);
    sessions(client).endAll("ada");
    ShoppingCart.of(client, "shop").ofUser("ada").clear();
  }

  private static SessionStore sessions(Recipes client) {
    return SessionStore.of(client, "web");
  }
}
