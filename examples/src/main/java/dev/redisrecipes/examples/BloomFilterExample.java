package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.BloomFilter;
import java.util.List;

/** A crawler skips the pages that it has probably seen. */
public final class BloomFilterExample {
  private BloomFilterExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      BloomFilter seen = BloomFilter.of(recipes, "crawled", 1_000_000, 0.01);
      for (String path : List.of("/a", "/b", "/a")) {
        System.out.println((seen.add(path) ? "Fetching " : "Skipping ") + path);
      }
      System.out.println("About " + seen.fill().estimatedItems() + " pages so far");
    }
  }
}
