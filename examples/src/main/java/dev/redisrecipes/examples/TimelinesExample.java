package dev.redisrecipes.examples;

import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.NewPost;
import dev.redisrecipes.social.Post;
import dev.redisrecipes.social.Timelines;
import java.util.List;
import java.util.Map;

/** Follows, posts, and a home timeline that is read a page at a time. */
public final class TimelinesExample {
  private TimelinesExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Timelines timelines = Timelines.of(recipes, "main");
      timelines.post("ada", "Posted before Bob came");
      timelines.followAll(Map.of("bob", List.of("ada"), "ada", List.of("cy")));
      // With an id of your own, a retry after a failure posts nothing twice.
      timelines.post(NewPost.of("ada", "Notes on the engine").withId("note-7"));
      Post typo = timelines.post("ada", "Helo");
      timelines.delete("ada", typo.id());

      Page<Post> page = timelines.home("bob", 1);
      page.items().forEach(post -> System.out.println(post.text()));
      while (page.next().isPresent()) {
        page = timelines.home("bob", 1, page.next().get());
        page.items().forEach(post -> System.out.println(post.text()));
      }
      System.out.println("Bob may know " + timelines.peopleYouMayKnow("bob", 5).get(0).user());
    }
  }
}
