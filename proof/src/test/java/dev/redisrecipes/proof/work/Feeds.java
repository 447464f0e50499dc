package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Post;
import dev.redisrecipes.social.Timelines;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every post is once in each follower's timeline, and both directions of a follow agree. */
final class Feeds implements Workload {
  private static final List<String> READERS = List.of("bob", "cy", "di", "eve");
  private static final int HOME_SIZE = 5000;

  private final Ledger posts = new Ledger("posts");
  private final Ledger follows = new Ledger("follows");
  private final Set<String> unfollowing = ConcurrentHashMap.newKeySet();
  private final Set<String> unfollowed = ConcurrentHashMap.newKeySet();

  @Override
  public Step join(Recipes client) {
    Timelines timelines = timelines(client);
    READERS.forEach(reader -> timelines.follow(reader, "ada"));
    return random -> {
      String fan = follows.write(id -> timelines.follow(id, "star"));
      if (random.nextBoolean()) {
        unfollowing.add(fan);
        assertThat(timelines.unfollow(fan, "star")).as("the follow was there to undo").isTrue();
        unfollowed.add(fan);
      }
      if (random.nextInt(4) == 0 && posts.possible().size() < HOME_SIZE - READERS.size()) {
        posts.write(id -> timelines.post("ada", id));
      }
    };
  }

  @Override
  public void check(Recipes client) {
    Timelines timelines = timelines(client);
    eventually()
        .untilAsserted(
            () -> {
              List<Post> profile =
                  Workload.everyPage(
                      timelines.profile("ada", 1000), next -> timelines.profile("ada", 1000, next));
              posts.assertStoredOnce(profile.stream().map(Post::text).toList());
              for (String reader : READERS) {
                assertThat(
                        Workload.everyPage(
                            timelines.home(reader, 1000),
                            next -> timelines.home(reader, 1000, next)))
                    .isEqualTo(profile);
              }
              List<String> fans =
                  Workload.everyPage(
                      timelines.followers("star", 1000),
                      next -> timelines.followers("star", 1000, next));
              follows.assertNoneInvented(fans);
              Set<String> following =
                  follows.possible().stream()
                      .filter(fan -> timelines.isFollowing(fan, "star"))
                      .collect(Collectors.toSet());
              assertThat(Set.copyOf(fans)).isEqualTo(following);
              assertThat(follows.confirmed())
                  .as("lost follows")
                  .allMatch(fan -> following.contains(fan) || unfollowing.contains(fan));
              assertThat(unfollowed).as("undone unfollows").noneMatch(following::contains);
            });
  }

  @Override
  public void tidy(Recipes client) {
    Stream.concat(Stream.of("ada", "star"), READERS.stream()).forEach(timelines(client)::erase);
  }

  private static Timelines timelines(Recipes client) {
    return Timelines.builder(client, "main").homeSize(HOME_SIZE).build();
  }
}
