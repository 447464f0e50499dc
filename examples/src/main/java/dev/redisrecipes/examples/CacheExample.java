package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Cache;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Products from a database, cached for all instances, with unknown ids remembered too. */
public final class CacheExample {
  record Product(String name, long cents) {}

  private CacheExample() {}

  public static void main(String[] args) {
    Map<String, Product> database = new HashMap<>(Map.of("7", new Product("Teapot", 2500)));
    Function<String, Optional<Product>> query =
        id -> {
          System.out.println("Querying " + id);
          return Optional.ofNullable(database.get(id));
        };
    try (Recipes recipes = Recipes.connect(args[0])) {
      Cache<Product> products =
          Cache.builder(recipes, "products", Product.class)
              .cacheAbsenceFor(Duration.ofMinutes(1))
              .build();
      for (String id : List.of("7", "7", "404", "404")) {
        System.out.println(products.get(id, query).map(Product::name).orElse("No such product"));
      }

      database.put("7", new Product("Teapot", 1900));
      products.invalidate("7");
      System.out.println(products.get("7", query).orElseThrow().cents());
    }
  }
}
