package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Stock;
import java.time.Duration;

/** A flash sale of two teapots, one for each buyer, with a quarter of an hour to pay. */
public final class StockExample {
  private StockExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Stock teapots =
          Stock.builder(recipes, "teapot").limitPerBuyer(1).holdFor(Duration.ofMinutes(15)).build();
      teapots.add("spring-sale", 2);

      System.out.println(teapots.reserve("order-1", "ada"));
      System.out.println(teapots.reserve("order-1", "ada"));
      System.out.println(teapots.reserve("order-2", "ada"));
      System.out.println(teapots.reserve("order-3", "bob"));
      System.out.println(teapots.reserve("order-4", "eve"));

      if (teapots.confirm("order-1") != Stock.Status.CONFIRMED) {
        System.out.println("Too late: refund the payment");
      }
      teapots.release("order-3");
      System.out.println(teapots.levels());
    }
  }
}
