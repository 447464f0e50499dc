package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.Counter;
import java.util.List;

/** Page views, and billed usage that must survive a failover. */
public final class CounterExample {
  private CounterExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Counter views = Counter.of(recipes, "views");
      views.increment("/home");
      views.add("/home", 4);
      System.out.println(views.getAll(List.of("/home", "/about")));

      Counter usage = Counter.builder(recipes, "bytes-sent").vital().build();
      System.out.println("Billed: " + usage.add("customer:7", 4096));
    }
  }
}
