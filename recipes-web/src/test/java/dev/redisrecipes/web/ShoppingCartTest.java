package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Background.inParallel;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.web.SessionStore.Started;
import dev.redisrecipes.web.ShoppingCart.Cart;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class ShoppingCartTest extends Fixture {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void followsAModel(boolean asGuest) {
    SessionStore sessions = SessionStore.of(recipes, "s");
    Login login = (asGuest ? sessions.startGuest() : sessions.start("ada")).login();
    Cart cart = ShoppingCart.of(recipes, "c").ofLogin(sessions, login);
    Map<String, Long> model = new LinkedHashMap<>();
    Random random = new Random(10);
    for (int step = 0; step < 250; step++) {
      String item = List.of("1", "2", "lines", "é\0").get(random.nextInt(4));
      long number = random.nextInt(4);
      switch (step % 60 == 59 ? 3 : random.nextInt(3)) {
        case 0 -> {
          cart.set(item, number);
          model.put(item, number);
        }
        case 1 ->
            assertThat(cart.add(item, number - 1))
                .isEqualTo(Math.max(0, model.merge(item, number - 1, Long::sum)));
        case 2 -> assertThat(cart.remove(item)).isEqualTo(model.remove(item) != null);
        default -> {
          cart.clear();
          model.clear();
        }
      }
      model.values().removeIf(quantity -> quantity <= 0);
      assertThat(cart.items()).containsExactlyEntriesOf(model);
    }
    assertThat(cart.count()).isEqualTo(model.values().stream().mapToLong(n -> n).sum());
  }

  @Test
  void aGuestsCartSurvivesRotationAndEndsWithItsLogin() {
    SessionStore sessions = SessionStore.of(recipes, "s");
    ShoppingCart carts = ShoppingCart.of(recipes, "c");
    Started guest = sessions.startGuest();
    carts.ofLogin(sessions, guest.login()).add("tea", 2);
    String token = sessions.rotate(guest.token()).orElseThrow();
    Cart cart = carts.ofLogin(sessions, sessions.find(token).orElseThrow());
    assertThat(cart.items()).isEqualTo(Map.of("tea", 2L));
    assertThat(ShoppingCart.of(recipes, "wishes").ofLogin(sessions, guest.login()).items())
        .isEmpty();
    sessions.logOut(token);
    assertThat(cart.items()).isEmpty();
    assertThatThrownBy(() -> cart.add("tea", 1)).isInstanceOf(LoginEndedException.class);
    assertThat(keys()).noneMatch(key -> key.contains(guest.login().id()));
  }

  @Test
  void racingMergesAndAddsWithLostRepliesCountEachUnitOnce() throws Exception {
    FaultProxy proxy = proxy();
    Recipes unlucky = client(proxy.uri());
    SessionStore sessions = SessionStore.of(unlucky, "s");
    ShoppingCart merging = ShoppingCart.of(unlucky, "c");
    ShoppingCart carts = ShoppingCart.of(recipes, "c");
    Login guest = sessions.startGuest().login();
    Cart guests = carts.ofLogin(SessionStore.of(recipes, "s"), guest);
    proxy.dropRepliesAtRandom(11, 0.15);
    inParallel(
        4,
        thread -> {
          for (int i = 0; i < 25; i++) {
            guests.add("item" + i % 5, 1);
            carts.ofUser("ada").add("item0", 1);
            merging.merge(sessions, guest, "ada");
          }
        });
    assertThat(merging.merge(sessions, guest, "ada")).isFalse();
    assertThat(carts.ofUser("ada").items())
        .hasSize(5)
        .containsEntry("item0", 120L)
        .containsEntry("item4", 20L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherInstanceFinishesTheMergeOfOneThatDied(boolean afterAdding, EmbeddedRedis server)
      throws Exception {
    FaultProxy proxy = closeLater(new FaultProxy(server.uri()));
    Recipes doomed = client(proxy.uri());
    SessionStore sessions = SessionStore.of(doomed, "s");
    ShoppingCart carts = ShoppingCart.of(doomed, "c");
    Login guest = sessions.startGuest().login();
    Cart guests = carts.ofLogin(sessions, guest);
    guests.add("tea", 1);
    carts.merge(sessions, guest, "first");
    guests.add("green tea", 2);
    // The first half of a merge names the guest's cart, and the second its item.
    FaultProxy.Trap trap = proxy.holdReplyTo(afterAdding ? "green tea" : "cart:c");
    Background<Boolean> merge = Background.start(() -> carts.merge(sessions, guest, "ada"));
    trap.awaitSprung();
    Recipes survivor = client(server.uri());
    SessionStore kept = SessionStore.of(survivor, "s");
    Cart adas = ShoppingCart.of(survivor, "c").ofUser("ada");
    Cart left = ShoppingCart.of(survivor, "c").ofLogin(kept, guest);
    eventually().until(() -> afterAdding ? adas.count() == 2 : left.count() == 0);
    proxy.block();
    if (afterAdding) {
      adas.clear();
    }
    server.advanceClock(ofSeconds(4));
    survivor.recheck();
    Jedis inspector = closeLater(new Jedis(server.uri()));
    eventually().until(() -> inspector.keys("*:outbox").isEmpty());
    assertThat(adas.count()).isEqualTo(afterAdding ? 0 : 2);
    assertThat(left.items()).isEmpty();
    doomed.close();
    eventually().until(merge::isDone);
  }

  @Test
  void aUsersCartExpiresAfterItsLastChange(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    SessionStore sessions = SessionStore.of(client, "s");
    ShoppingCart carts = ShoppingCart.builder(client, "c").lifetime(ofMinutes(10)).build();
    Login guest = sessions.startGuest().login();
    carts.ofLogin(sessions, guest).add("tea", 1);
    carts.merge(sessions, guest, "merged");
    carts.ofUser("ada").add("tea", 1);
    server.advanceClock(ofMinutes(8));
    carts.ofUser("ada").add("tea", 1);
    server.advanceClock(ofMinutes(8));
    assertThat(carts.ofUser("ada").count()).isEqualTo(2);
    assertThat(carts.ofUser("merged").count()).isZero();
    server.advanceClock(ofMinutes(3));
    assertThat(carts.ofUser("ada").count()).isZero();
  }

  @Test
  void aMergeKeepsToABillionOfAnItem() {
    SessionStore sessions = SessionStore.of(recipes, "s");
    ShoppingCart carts = ShoppingCart.of(recipes, "c");
    Login guest = sessions.startGuest().login();
    carts.ofUser("ada").set("tea", 1_000_000_000);
    carts.ofLogin(sessions, guest).set("tea", 1);

    assertThatThrownBy(() -> carts.merge(sessions, guest, "ada")).hasMessageContaining("billion");
    assertThat(carts.ofLogin(sessions, guest).count()).isEqualTo(1);
  }

  @Test
  void anItemThatIsInBothCartsTakesRoomOnce() {
    SessionStore sessions = SessionStore.of(recipes, "s");
    ShoppingCart carts = ShoppingCart.of(recipes, "c");
    Login guest = sessions.startGuest().login();
    for (int i = 0; i < 140; i++) {
      carts.ofUser("ada").add(i + "x".repeat(1000), 1);
      carts.ofLogin(sessions, guest).add(i + "x".repeat(1000), 1);
    }

    assertThat(carts.merge(sessions, guest, "ada")).isTrue();
    assertThat(carts.ofUser("ada").items().values()).hasSize(140).containsOnly(2L);
  }

  @Test
  void whatPassesALimitIsRefusedAndLosesNothing() {
    SessionStore sessions = SessionStore.of(recipes, "s");
    ShoppingCart carts = ShoppingCart.of(recipes, "c");
    Login guest = sessions.startGuest().login();
    Cart guests = carts.ofLogin(sessions, guest);
    Cart adas = carts.ofUser("ada");
    for (int i = 0; i < 1000; i++) {
      guests.set("item" + i, 1_000_000_000);
      if (i % 50 == 49) {
        carts.merge(sessions, guest, "ada");
      }
    }
    assertThatThrownBy(() -> adas.add("item0", 1)).hasMessageContaining("billion");
    assertThatThrownBy(() -> adas.add("more", 1)).hasMessageContaining("1,000");
    guests.add("more", 1);
    assertThatThrownBy(() -> carts.merge(sessions, guest, "ada")).hasMessageContaining("1,000");
    assertThat(guests.count()).isEqualTo(1);
    assertThat(adas.count()).isEqualTo(1_000_000_000_000L);
    assertThatThrownBy(
            () -> IntStream.range(0, 300).forEach(i -> guests.add(i + "x".repeat(1000), 1)))
        .hasMessageContaining("256 KiB");
  }
}
