package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.search.Autocomplete;
import dev.redisrecipes.search.Suggestion;
import java.util.List;

/** Suggests cities as a person types, and learns from what is picked. */
public final class AutocompleteExample {
  private AutocompleteExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Autocomplete cities = Autocomplete.builder(recipes, "cities").matchEveryWord().build();
      cities.addAll(List.of("São Paulo", "Saint Paul", "Paris"));
      cities.add(Suggestion.of("北京").withAliases("beijing", "bj").withPayload("PEK"));
      System.out.println(cities.suggest("pa", 10));

      cities.raise("São Paulo", 1);
      System.out.println(cities.suggest("pa", 10));
      System.out.println(cities.suggestEntries("bj", 1).get(0).payload().orElseThrow());
    }
  }
}
