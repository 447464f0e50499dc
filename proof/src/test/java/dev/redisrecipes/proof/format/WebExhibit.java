package dev.redisrecipes.proof.format;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Cache;
import dev.redisrecipes.web.Login;
import dev.redisrecipes.web.Marketplace;
import dev.redisrecipes.web.PageCache;
import dev.redisrecipes.web.RowCache;
import dev.redisrecipes.web.SessionStore;
import dev.redisrecipes.web.ShoppingCart;
import dev.redisrecipes.web.Stock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class WebExhibit implements Exhibit {
  private static final PageCache.Request PAGE =
      PageCache.Request.of("teapot", "/teapot").varyBy("language", "fr");

  @Override
  public void write(Recipes recipes) {
    writeLogins(recipes);

    cache(recipes).put("7", "teapot");
    cache(recipes).putAbsence("8");
    assertThat(pages(recipes).get(PAGE, () -> "théière")).isEqualTo("théière");
    rows(recipes).schedule("today", Duration.ofDays(1));
    try (RowCache.Refresher unused = rows(recipes).refresh(id -> Optional.of("half price"))) {
      eventually().until(() -> rows(recipes).get("today").isPresent());
    }

    Stock stock = stock(recipes);
    stock.add("delivery", 10);
    assertThat(List.of(stock.reserve("sold", "ada"), stock.reserve("held", "bob")))
        .containsOnly(Stock.Outcome.RESERVED);
    assertThat(stock.confirm("sold")).isEqualTo(Stock.Status.CONFIRMED);

    Marketplace market = Marketplace.of(recipes, "game");
    assertThat(
            List.of(
                market.deposit("payment", "ada", Long.MAX_VALUE),
                market.grant("first", "bob", "sword"),
                market.grant("second", "bob", "shield"),
                market.list("bob", "sword", 750)))
        .containsOnly(Marketplace.Outcome.DONE);
  }

  /** The tokens are random, so they are kept for the reader in a cache. */
  private static void writeLogins(Recipes recipes) {
    SessionStore sessions = SessionStore.of(recipes, "web");
    SessionStore.Started ada = sessions.start("ada", Map.of("theme", "dark"));
    SessionStore.Started guest = sessions.startGuest();
    sessions.view(ada.login().id(), "teapot");
    ShoppingCart carts = ShoppingCart.of(recipes, "shop");
    carts.ofUser("ada").add("tea", 2);
    carts.ofLogin(sessions, guest.login()).add("tea", 3);
    cache(recipes).putAll(Map.of("ada", ada.token(), "guest", guest.token()));
  }

  @Override
  public void open(Recipes recipes) {
    openLogins(recipes);

    assertThat(cached(recipes, "7")).contains("teapot");
    assertThat(cached(recipes, "8")).isEmpty();
    assertThat(pages(recipes).get(PAGE, () -> "rendered anew")).isEqualTo("théière");
    assertThat(rows(recipes).get("today").orElseThrow().value()).contains("half price");

    Stock stock = stock(recipes);
    stock.add("delivery", 10);
    assertThat(stock.levels()).isEqualTo(new Stock.Levels(8, 1, 1));
    assertThat(stock.reserve("again", "ada")).isEqualTo(Stock.Outcome.OVER_LIMIT);

    Marketplace market = Marketplace.of(recipes, "game");
    assertThat(market.deposit("payment", "ada", Long.MAX_VALUE))
        .isEqualTo(Marketplace.Outcome.ALREADY_DONE);
    assertThat(market.browse(9).items())
        .containsExactly(new Marketplace.Listing("sword", "bob", 750));
    assertThat(market.inventory("bob", 9).items()).containsExactly("shield");
    assertThat(market.buy("purchase", "ada", "sword", 750)).isEqualTo(Marketplace.Outcome.DONE);
    assertThat(market.balance("ada")).isEqualTo(Long.MAX_VALUE - 750);
  }

  private static void openLogins(Recipes recipes) {
    SessionStore sessions = SessionStore.of(recipes, "web");
    Login ada = cached(recipes, "ada").flatMap(sessions::find).orElseThrow();
    assertThat(ada.attributes()).isEqualTo(Map.of("theme", "dark"));
    assertThat(sessions.recentlyViewed(ada.id())).containsExactly("teapot");
    assertThat(sessions.list("ada", 9).items()).extracting(Login::id).containsExactly(ada.id());
    ShoppingCart carts = ShoppingCart.of(recipes, "shop");
    assertThat(
            carts.merge(
                sessions, cached(recipes, "guest").flatMap(sessions::find).orElseThrow(), "ada"))
        .isTrue();
    assertThat(carts.ofUser("ada").items()).isEqualTo(Map.of("tea", 5L));
  }

  @Override
  public void openLater(Recipes recipes) {
    assertThat(stock(recipes).status("held")).isEqualTo(Stock.Status.EXPIRED);
    assertThat(SessionStore.of(recipes, "web").list("ada", 9).items()).isEmpty();
  }

  private static Optional<String> cached(Recipes recipes, String key) {
    return cache(recipes).peek(key).orElseThrow().value();
  }

  private static Cache<String> cache(Recipes recipes) {
    return Cache.builder(recipes, "products", String.class).cacheAbsenceFor(ofMinutes(10)).build();
  }

  private static PageCache<String> pages(Recipes recipes) {
    return PageCache.of(recipes, "shop", String.class);
  }

  private static RowCache<String> rows(Recipes recipes) {
    return RowCache.of(recipes, "offers", String.class);
  }

  private static Stock stock(Recipes recipes) {
    return Stock.builder(recipes, "teapot").limitPerBuyer(1).holdFor(ofMinutes(15)).build();
  }
}
