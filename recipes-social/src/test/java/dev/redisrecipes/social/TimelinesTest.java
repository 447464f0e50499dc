package dev.redisrecipes.social;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.redisrecipes.CodecException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimelinesTest extends SocialFixture {
  private static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");

  private Timelines timelines;

  @BeforeEach
  void open() {
    timelines = Timelines.of(recipes, "main");
  }

  @Test
  void followsHaveBothListsAndCounts() {
    assertThat(timelines.follow("bob", "ada")).isTrue();
    assertThat(timelines.follow("bob", "ada")).isFalse();
    assertThat(timelines.followAll(Map.of("bob", List.of("ada", "cy", "di", "cy")))).isEqualTo(2);
    timelines.follow("cy", "ada");
    assertThat(all(timelines.following("bob", 2), next -> timelines.following("bob", 2, next)))
        .containsExactly("di", "cy", "ada");
    assertThat(all(timelines.followers("ada", 1), next -> timelines.followers("ada", 1, next)))
        .containsExactly("cy", "bob");
    assertThat(timelines.followedAmong("bob", List.of("di", "eve", "ada")))
        .containsExactly("di", "ada");

    assertThat(timelines.removeFollower("ada", "bob")).isTrue();
    assertThat(timelines.unfollow("bob", "ada")).isFalse();
    assertThat(timelines.isFollowing("bob", "ada")).isFalse();
    assertThat(timelines.followerCount("ada")).isEqualTo(1);
    assertThat(timelines.followingCount("bob")).isEqualTo(2);
  }

  @Test
  void findsPeopleThroughOtherPeople() {
    List<String> many = names("u", 300);
    timelines.followAll(Map.of("ada", many, "bob", List.of("u0", "u150", "u299", "cy")));
    timelines.followAll(
        Map.of(
            "u1",
            List.of("star"),
            "u298",
            List.of("star", "ada", "u2"),
            "u299",
            List.of("star", "cy")));
    assertThat(
            all(
                timelines.followsInCommon("ada", "bob", 1),
                next -> timelines.followsInCommon("ada", "bob", 1, next)))
        .containsExactly("u299", "u150", "u0");
    assertThat(
            all(
                timelines.followedWhoFollow("ada", "star", 2),
                next -> timelines.followedWhoFollow("ada", "star", 2, next)))
        .containsExactly("u299", "u298", "u1");
    assertThat(timelines.peopleYouMayKnow("ada", 5))
        .containsExactly(new Acquaintance("star", 2), new Acquaintance("cy", 1));
  }

  @Test
  void onlyItsAuthorDeletesAPost() {
    Post post = timelines.post(NewPost.of("ada", "hello").withAttributes(Map.of("lang", "en")));
    assertThat(post.attributes()).containsEntry("lang", "en");
    assertThat(timelines.get(post.id())).contains(post);
    assertThat(timelines.getAll(List.of("none", post.id())))
        .containsExactly(Map.entry(post.id(), post));
    assertThat(timelines.delete("ad", post.id())).isFalse();
    assertThat(timelines.postCount("ada")).isEqualTo(1);
    assertThat(timelines.delete("ada", post.id())).isTrue();
    assertThat(timelines.delete("ada", post.id())).isFalse();
    assertThat(timelines.get(post.id())).isEmpty();
    assertThat(timelines.postCount("ada")).isZero();
  }

  @Test
  void aCallersIdPostsOnceAndCanBeUsedAgainAfterItsDeletion() {
    timelines.follow("bob", "ada");
    Post first = timelines.post(NewPost.of("ada", "first").withId("7"));
    assertThat(timelines.post(NewPost.of("ada", "again").withId("7"))).isEqualTo(first);
    assertThatThrownBy(() -> timelines.post(NewPost.of("eve", "mine").withId("7")))
        .hasMessageContaining("another author");
    assertThat(home("bob")).containsExactly("first");
    timelines.delete("ada", "7");
    timelines.post(NewPost.of("ada", "edited").withId("7").withTime(first.time()));
    assertThat(home("bob")).containsExactly("edited");
    assertThat(timelines.postCount("eve")).isZero();
  }

  @Test
  void followingBringsInPostsAndUnfollowingTakesThemOut() {
    timelines.follow("bob", "cy");
    List<NewPost> posts = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      posts.add(NewPost.reference(i % 3 == 0 ? "cy" : "ada", "" + i, NOON.plusSeconds(i)));
    }
    Collections.shuffle(posts, new Random(1));
    timelines.postAll(posts);
    timelines.follow("bob", "ada");
    assertThat(all(timelines.home("bob", 7), next -> timelines.home("bob", 7, next)))
        .map(Post::id)
        .isEqualTo(Lists.reverse(names("", 60)));
    timelines.unfollow("bob", "ada");
    timelines.delete("cy", "54");
    assertThat(timelines.home("bob", 3).items()).map(Post::id).containsExactly("57", "51", "48");
    assertThat(jedis.llen(key(":home:bob"))).isEqualTo(19);
  }

  @Test
  void postsThatShareATimeArePagedWithNoGapOrRepeatWhileMoreArrive() {
    timelines.followAll(Map.of("bob", List.of("ada", "cy")));
    List<String> ids = names("p", 50);
    timelines.postAll(
        Lists.transform(ids, id -> NewPost.reference(id.endsWith("1") ? "cy" : "ada", id, NOON)));
    AtomicInteger late = new AtomicInteger();
    Runnable arrive =
        () -> timelines.post(NewPost.reference("ada", "late" + late.incrementAndGet(), NOON));
    List<Post> seen =
        all(
            timelines.home("bob", 4),
            next -> {
              arrive.run();
              return timelines.home("bob", 4, next);
            });
    assertThat(seen).map(Post::id).doesNotHaveDuplicates().containsAll(ids);
    assertThat(all(timelines.profile("ada", 4), next -> timelines.profile("ada", 4, next)))
        .doesNotHaveDuplicates()
        .hasSize(45 + late.get());
  }

  @Test
  void postsThatComeOutOfOrderOrTwiceTakeTheirPlaceOnce() {
    timelines.follow("bob", "ada");
    Random random = new Random(2);
    Set<Integer> posted = new TreeSet<>(Comparator.reverseOrder());
    for (int i = 0; i < 150; i++) {
      int second = i / 2 + random.nextInt(i % 5 == 0 ? 40 : 4);
      timelines.post(
          NewPost.of("ada", "" + second).withId("" + second).withTime(NOON.plusSeconds(second)));
      posted.add(second);
    }
    assertThat(home("bob")).map(Integer::valueOf).containsExactlyElementsOf(posted);
    assertThat(jedis.llen(key(":home:bob"))).isEqualTo(posted.size());
  }

  @Test
  void aHomeTimelineKeepsItsNewestEntries() {
    Timelines small = Timelines.builder(recipes, "main").homeSize(32).build();
    small.follow("bob", "ada");
    small.postAll(Lists.transform(names("", 100), text -> NewPost.of("ada", text)));
    small.follow("cy", "ada");
    for (String user : List.of("bob", "cy")) {
      assertThat(all(small.home(user, 8), next -> small.home(user, 8, next)))
          .map(Post::text)
          .isEqualTo(Lists.reverse(names("", 100)).subList(0, 32));
      assertThat(jedis.llen(key(":home:" + user))).isLessThanOrEqualTo(34);
    }
  }

  @Test
  void aPostReachesAThousandFollowersAtOnceAndTheRestInTheBackground() {
    List<String> first = names("early", 1000);
    timelines.followAll(following("ada", first));
    timelines.followAll(following("ada", names("late", 1100)));
    Post post = timelines.post("ada", "hello");
    assertThat(jedis.keys(redis.namespace() + ":*:home:early*")).hasSize(1000);
    eventually().until(() -> jedis.keys(redis.namespace() + ":*:home:late*").size() == 1100);
    assertThat(home("late1099")).containsExactly("hello");
    timelines.delete("ada", post.id());
    eventually().until(() -> jedis.keys(redis.namespace() + ":*:home:*").isEmpty());
  }

  @Test
  void aPopularAuthorIsMergedInAndPagesStayFull() {
    timelines = Timelines.builder(recipes, "main").popularAbove(2).ownPostsInHome().build();
    timelines.followAll(Map.of("bob", List.of("star", "ada")));
    List<Post> early =
        timelines.postAll(Lists.transform(names("old", 30), text -> NewPost.of("star", text)));
    timelines.followAll(following("star", names("fan", 3)));
    awaitNoSteps();
    timelines.post("ada", "plain");
    timelines.post("star", "famous");
    timelines.post("bob", "own");
    assertThat(jedis.llen(key(":home:bob"))).isEqualTo(31);

    early.subList(2, 30).forEach(post -> timelines.delete("star", post.id()));
    assertThat(timelines.home("bob", 4).items())
        .map(Post::text)
        .containsExactly("own", "famous", "plain", "old1");
    assertThat(home("bob")).containsExactly("own", "famous", "plain", "old1", "old0");
    timelines.follow("cy", "star");
    assertThat(home("cy")).containsExactly("famous", "old1", "old0");
    timelines.unfollow("bob", "star");
    assertThat(home("bob")).containsExactly("own", "plain");
  }

  @Test
  void aUserMayFollowOverAThousandPopularAuthors() {
    timelines = Timelines.builder(recipes, "main").popularAbove(0).build();
    timelines.followAll(Map.of("bob", names("star", 1010)));
    awaitNoSteps();
    timelines.post("star0", "a");
    timelines.post("star999", "b");
    assertThat(home("bob")).containsExactly("b", "a");
  }

  @Test
  void erasingAUserLeavesNoTraceOfThem() {
    timelines.followAll(following("ada", names("fan", 520)));
    timelines.followAll(Map.of("ada", List.of("cy"), "fan0", List.of("cy")));
    timelines.post("cy", "stays");
    Post post = timelines.post("ada", "goes");
    timelines.post(NewPost.of("ada", "goes too").withId("7"));
    timelines.erase("ada");
    assertThat(timelines.getAll(List.of(post.id(), "7"))).isEmpty();
    assertThat(home("fan0")).containsExactly("stays");
    assertThat(timelines.followers("cy", 5).items()).containsExactly("fan0");
    assertThat(keys()).noneMatch(key -> key.endsWith(":ada") || key.endsWith(":fan1"));
    assertThat(timelines.follow("fan1", "ada")).isTrue();
    assertThat(timelines.followerCount("ada")).isEqualTo(1);
  }

  @Test
  void anyTextIsAnId() {
    for (String name : ODD_NAMES) {
      timelines.follow("fan of " + ODD_NAMES.indexOf(name), name);
      timelines.post(NewPost.of(name, name).withId(name));
    }
    for (String name : ODD_NAMES) {
      assertThat(home("fan of " + ODD_NAMES.indexOf(name))).containsExactly(name);
      assertThat(timelines.delete(name, name)).isTrue();
    }
  }

  @Test
  void refusesBadInputAndOtherPartitions() {
    timelines.postAll(List.of(NewPost.of("ada", "a"), NewPost.of("ada", "b")));
    String cursor = timelines.profile("ada", 1).next().orElseThrow();
    assertThatThrownBy(() -> timelines.home("ada", 1, cursor)).hasMessageContaining("cursor");
    assertThatThrownBy(() -> timelines.home("ada", 0)).hasMessageContaining("size of a page");
    assertThatThrownBy(() -> timelines.follow("ada", "ada")).hasMessageContaining("themselves");
    assertThatThrownBy(() -> timelines.post("ada", "x".repeat(70_000)))
        .hasMessageContaining("64 KiB");
    assertThatThrownBy(() -> timelines.post("ada", "\ud83d")).isInstanceOf(CodecException.class);
    assertThatThrownBy(
            () -> Timelines.builder(recipes, "main").partitions(4).build().home("ada", 1))
        .hasMessageContainingAll("partitions=16", "partitions=4");
  }

  @Test
  void aDamagedPostIsNamedAndBlocksNoOther() {
    timelines.post("ada", "whole");
    timelines.post(NewPost.of("ada", "damaged").withId("bad"));
    jedis.append(key(":post:bad"), "junk");
    assertThatThrownBy(() -> timelines.get("bad"))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("post bad");
    assertThat(timelines.profile("ada", 1).items()).map(Post::text).containsExactly("whole");
  }

  private List<String> home(String user) {
    return Lists.transform(
        all(timelines.home(user, 2), next -> timelines.home(user, 2, next)), Post::text);
  }

  private String key(String ending) {
    return keys().stream().filter(key -> key.endsWith(ending)).findFirst().orElseThrow();
  }
}
