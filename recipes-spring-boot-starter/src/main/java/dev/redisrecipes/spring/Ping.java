package dev.redisrecipes.spring;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import java.time.Duration;
import java.util.Optional;

/** The health check. */
final class Ping {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private Ping() {}

  /** Why not every primary answers. Our messages name servers, and never a password. */
  static Optional<String> failure(Recipes recipes) {
    try {
      recipes.ping(PATIENCE);
      return Optional.empty();
    } catch (RecipesException | IllegalStateException e) {
      return Optional.of(e.toString());
    }
  }
}
