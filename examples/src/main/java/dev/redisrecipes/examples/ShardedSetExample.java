package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.ShardedSet;
import java.util.stream.LongStream;

/** A large set of user ids, in about nine bytes each. */
public final class ShardedSetExample {
  private ShardedSetExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      ShardedSet<Long> subscribers = ShardedSet.of(recipes, "subscribers", Long.class);
      subscribers.addAll(LongStream.range(0, 10_000).boxed().toList());
      subscribers.remove(7L);
      System.out.println(
          subscribers.size() + " subscribers; 7 is one: " + subscribers.contains(7L));
    }
  }
}
