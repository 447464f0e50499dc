package dev.redisrecipes.social;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** A caller dies between two steps of an operation, or one of its requests arrives late. */
class CrashesTest extends SocialFixture {
  private EmbeddedRedis server;
  private Recipes survivor;
  private Timelines timelines;

  @BeforeEach
  void open(EmbeddedRedis given) {
    server = given;
    survivor = client(server.uri());
    timelines = Timelines.of(survivor, "main");
    timelines.follow("bob", "ada");
  }

  @ParameterizedTest
  @ValueSource(strings = {":post:", ":followers:ada", ":home:"})
  void aPostArrivesOnceWhereverItsAuthorDied(String trigger) {
    timelines.post("ada", "first");
    crashAfter(server.uri(), trigger, doomed -> Timelines.of(doomed, "main").post("ada", "second"));
    timelines.post("ada", "third");
    sweep(server, survivor);
    assertThat(home("bob")).containsExactly("third", "second", "first");
    assertThat(timelines.postCount("ada")).isEqualTo(3);
  }

  @Test
  void aPostThatIsDeletedBeforeItsStepRunsStaysDeleted() {
    timelines.post(NewPost.of("ada", "first"));
    crashAfter(
        server.uri(),
        ":post:7",
        doomed -> Timelines.of(doomed, "main").post(NewPost.of("ada", "x").withId("7")));
    assertThat(timelines.delete("ada", "7")).isTrue();
    server.advanceClock(Duration.ofDays(1));
    timelines.unfollow("nobody", "ada"); // It clears out old notes of removals.
    sweep(server, survivor);
    assertThat(timelines.postCount("ada")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {":following:cy", ":followers:ada"})
  void aFollowIsCompleted(String trigger) {
    timelines.post("ada", "hello");
    crashAfter(server.uri(), trigger, doomed -> Timelines.of(doomed, "main").follow("cy", "ada"));
    sweep(server, survivor);
    assertThat(timelines.followers("ada", 5).items()).containsExactly("cy", "bob");
    assertThat(home("cy")).containsExactly("hello");
  }

  @Test
  void anUnfollowHidesPostsAtOnceAndItsLateStepSparesANewFollow() {
    timelines.post("ada", "hello");
    timelines.unfollow("cy", "ada");
    crashAfter(
        server.uri(),
        ":following:bob",
        doomed -> Timelines.of(doomed, "main").unfollow("bob", "ada"));
    assertThat(home("bob")).isEmpty();
    timelines.follow("bob", "ada");
    sweep(server, survivor);
    assertThat(timelines.followerCount("ada")).isEqualTo(1);
    assertThat(home("bob")).containsExactly("hello");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCopyThatArrivesAfterALaterChangeIsIgnored(boolean liked) {
    FaultProxy proxy = closeLater(new FaultProxy(server.uri()));
    Likes likes = Likes.of(client(proxy.uri()), "main");
    likes.like("ada", "tea");
    FaultProxy.Trap late = proxy.strand(":item:tea");
    if (liked) {
      likes.unlike("ada", "tea");
      likes.like("ada", "tea");
    } else {
      likes.like("ada", "tea");
      likes.unlike("ada", "tea");
    }
    Jedis direct = closeLater(new Jedis(server.uri()));
    String partition = Partitions.of(survivor.backend(), "likes", "main", 16).of("tea").toString();
    String before = direct.hget(partition, "follow-ups");
    late.release();
    eventually().until(() -> !direct.hget(partition, "follow-ups").equals(before));
    assertThat(likes.count("tea")).isEqualTo(liked ? 1 : 0);
  }

  @Test
  void anErasureIsCompleted() {
    Post post = timelines.post("ada", "hello");
    crashAfter(server.uri(), ":home:ada", doomed -> Timelines.of(doomed, "main").erase("ada"));
    sweep(server, survivor);
    assertThat(timelines.postCount("ada")).isZero();
    assertThat(timelines.get(post.id())).isEmpty();
    assertThat(timelines.followingCount("bob")).isZero();
  }

  @Test
  void aLikeIsCounted() {
    Likes likes = Likes.of(survivor, "main");
    likes.like("bob", "tea");
    crashAfter(server.uri(), ":user:ada", doomed -> Likes.of(doomed, "main").like("ada", "tea"));
    assertThat(likes.hasLiked("ada", "tea")).isTrue();
    sweep(server, survivor);
    assertThat(likes.count("tea")).isEqualTo(2);
  }

  @Test
  void anItemsErasureIsCompleted() {
    Likes likes = Likes.of(survivor, "main");
    likes.eraseItem("cake");
    likes.like("ada", "tea");
    crashAfter(server.uri(), "itea", doomed -> Likes.of(doomed, "main").eraseItem("tea"));
    sweep(server, survivor);
    assertThat(likes.count("tea") + likes.countLikedBy("ada")).isZero();
  }

  @Test
  void aRoomReachesItsMembersAndItsDeletionToo() {
    Chat chat = Chat.of(survivor, "main");
    chat.deleteRoom(chat.createRoom(Set.of("cy")));
    crashAfter(
        server.uri(),
        ":members:r",
        doomed -> Chat.of(doomed, "main").createRoom("r", Set.of("ada", "bob")));
    chat.send("r", "ada", "hi");
    sweep(server, survivor);
    assertThat(chat.unread("bob", 5)).map(Message::text).containsExactly("hi");

    crashAfter(server.uri(), ":room:r:marks", doomed -> Chat.of(doomed, "main").deleteRoom("r"));
    assertThatThrownBy(() -> chat.createRoom("r", Set.of("cy")))
        .hasMessageContaining("being deleted");
    sweep(server, survivor);
    assertThat(chat.rooms("bob", 5).items()).isEmpty();
    assertThat(chat.createRoom("r", Set.of("cy"))).isEqualTo("r");
  }

  private List<String> home(String user) {
    return Lists.transform(timelines.home(user, 10).items(), Post::text);
  }
}
