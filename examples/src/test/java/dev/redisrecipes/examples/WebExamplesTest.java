package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WebExamplesTest {
  @Test
  void cache() throws Exception {
    assertThat(Examples.outputOf(CacheExample::main))
        .containsExactly(
            "Querying 7",
            "Teapot",
            "Teapot",
            "Querying 404",
            "No such product",
            "No such product",
            "Querying 7",
            "1900");
  }

  @Test
  void pageCache() throws Exception {
    String english = "<html lang=en>";
    assertThat(Examples.outputOf(PageCacheExample::main))
        .containsExactly(
            "Rendering",
            english,
            english,
            "Rendering",
            "<html lang=fr>",
            "Rendering",
            english,
            "Rendering",
            english);
  }

  @Test
  void rowCache() throws Exception {
    assertThat(Examples.outputOf(RowCacheExample::main))
        .containsExactly("1.08, fresh", "Refreshed here: true");
  }

  @Test
  void sessionStore() throws Exception {
    assertThat(Examples.outputOf(SessionStoreExample::main))
        .containsExactly(
            "ada viewed [teapot]",
            "Signed in on a phone",
            "Signed in on a laptop",
            "The phone is signed in: false");
  }

  @Test
  void shoppingCart() throws Exception {
    assertThat(Examples.outputOf(ShoppingCartExample::main))
        .containsExactly("4 items: {tea=3, teapot=1}");
  }

  @Test
  void stock() throws Exception {
    assertThat(Examples.outputOf(StockExample::main))
        .containsExactly(
            "RESERVED",
            "ALREADY_RESERVED",
            "OVER_LIMIT",
            "RESERVED",
            "SOLD_OUT",
            "Levels[available=1, reserved=0, sold=1]");
  }

  @Test
  void marketplace() throws Exception {
    assertThat(Examples.outputOf(MarketplaceExample::main))
        .containsExactly(
            "DONE", "ALREADY_DONE", "Ada has [sword-42] and 250", "INSUFFICIENT_FUNDS");
  }
}
