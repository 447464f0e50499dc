package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Likes;
import java.util.List;

/** The hearts and counts for a page of photos, in two calls. */
public final class LikesExample {
  private LikesExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Likes likes = Likes.of(recipes, "photos");
      likes.like("ada", "sunset");
      likes.likeAll("bob", List.of("sunset", "cat"));

      List<String> page = List.of("sunset", "cat", "lunch");
      System.out.println(likes.counts(page));
      System.out.println("Ada likes " + likes.likedAmong("ada", page));
    }
  }
}
