package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.Hit;
import dev.redisrecipes.search.Query;
import dev.redisrecipes.search.Results;
import dev.redisrecipes.search.SearchIndex;
import dev.redisrecipes.search.Sort;
import dev.redisrecipes.search.Update;
import java.util.List;

/** A shop's search box, with filters, an order and counts. */
public final class SearchExample {
  private SearchExample() {}

  record Phone(String name) {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      SearchIndex index = SearchIndex.of(recipes, "phones");
      index.putAll(
          List.of(
              phone("p1", "华为 Mate60 Pro 5G智能手机", "android", 799),
              phone("p2", "華為手機 nova 12", "android", 349),
              phone("p3", "iPhone 15", "ios", 899)));

      // Hand it whatever was typed.
      for (Hit hit : index.search("iphone15").hits()) {
        System.out.println("Found " + hit.value(Phone.class).orElseThrow().name());
      }

      // A price can change without the text.
      index.update(Update.of("p2").number("price", 299));
      Results results =
          index.search(Query.parse("华为手机").sort(Sort.ascending("price")).countTags("os"));
      System.out.println(results.ids() + " of " + results.total() + ", " + results.counts("os"));

      // Filters need no text.
      System.out.println(
          "Under 300: " + index.search(Query.all().tag("os", "android").below("price", 300)).ids());
    }
  }

  private static Document phone(String id, String name, String os, int price) {
    return Document.of(id)
        .text("name", name)
        .tag("os", os)
        .number("price", price)
        .value(new Phone(name), Phone.class);
  }
}
