package dev.redisrecipes.spring;

import dev.redisrecipes.Recipes;

/** A bean that changes the settings of the {@code Recipes} bean, after the properties have. */
@FunctionalInterface
public interface RecipesCustomizer {
  void customize(Recipes.Builder builder);
}
