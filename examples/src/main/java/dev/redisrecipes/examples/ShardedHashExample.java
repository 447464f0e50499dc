package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.ShardedHash;
import java.util.Map;

/** Millions of short pairs in a third of the memory of a plain hash. */
public final class ShardedHashExample {
  private ShardedHashExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      ShardedHash<String> emails = ShardedHash.of(recipes, "emails", String.class);
      emails.putAll(Map.of("ada", "ada@example.com", "bob", "bob@example.com"));
      emails.putIfAbsent("ada", "other@example.com");
      System.out.println(emails.get("ada").orElseThrow() + " is one of " + emails.size());

      ShardedHash<Long> downloads = ShardedHash.of(recipes, "downloads", Long.class);
      downloads.increment("manual.pdf", 2);
      downloads
          .entries()
          .forEach(entry -> System.out.println(entry.getKey() + ": " + entry.getValue()));
    }
  }
}
