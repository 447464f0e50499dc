package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.IdSequence;

/** Order ids that no two instances share. */
public final class IdSequenceExample {
  private IdSequenceExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      IdSequence orders = IdSequence.of(recipes, "orders");
      System.out.println("Order " + orders.next());

      // Short ids are unique only while Redis keeps its data.
      IdSequence tickets = IdSequence.builder(recipes, "tickets").startAt(1).build();
      System.out.println("Tickets " + tickets.next() + " and " + tickets.next());
    }
  }
}
