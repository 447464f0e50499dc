package dev.redisrecipes.examples.demo;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.search.Autocomplete;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.SearchIndex;
import java.util.List;

/** One instance indexes, and another finds at once what people type. */
final class SearchScene implements Scene {
  @Override
  public String title() {
    return "Search, on a Redis with no search module";
  }

  @Override
  public void play(Stage stage) {
    try (Recipes seller = stage.connect();
        Recipes shopper = stage.connect()) {
      List<String> titles = List.of("红色雪纺连衣裙", "華為手機", "iPhone 15 case", "Red running shoes");
      SearchIndex.of(seller, "shop")
          .putAll(titles.stream().map(title -> Document.of(title).text("title", title)).toList());
      Autocomplete.builder(seller, "shop").matchEveryWord().build().addAll(titles);
      stage.say("seller", "lists " + titles);
      for (String typed : List.of("红色连衣裙", "华为", "iphone15", "run shoe -blue")) {
        stage.say(
            "shopper",
            "searches "
                + typed
                + " and finds "
                + SearchIndex.of(shopper, "shop").search(typed).ids());
      }
      stage.say(
          "shopper",
          "types sh and is offered "
              + Autocomplete.builder(shopper, "shop").matchEveryWord().build().suggest("sh", 5));
    }
  }
}
