package dev.redisrecipes.social;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.FaultProxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LostRepliesTest extends SocialFixture {
  private FaultProxy proxy;

  @Test
  void everyWriteWhoseFirstReplyIsLostAppliesOnceAndAnswersAsItWouldHave() {
    proxy = proxy();
    Recipes client = client(proxy.uri());
    // The first round loads the scripts, so that in the second the dropped reply is not NOSCRIPT.
    for (String name : List.of("first", "second")) {
      Timelines timelines = Timelines.of(client, name);
      assertThat(losing(":following:", () -> timelines.follow("bob", "ada"))).isTrue();
      Post post = losing(":post:", () -> timelines.post("ada", "one"));
      losing(":home:", () -> timelines.post("ada", "two"));
      assertThat(timelines.home("bob", 9).items()).map(Post::text).containsExactly("two", "one");
      assertThat(losing(":post:", () -> timelines.delete("ada", post.id()))).isTrue();
      assertThat(losing(":following:", () -> timelines.unfollow("bob", "ada"))).isTrue();

      Chat chat = Chat.of(client, name);
      String room = losing(":marks", () -> chat.createRoom(Set.of("ada")));
      assertThat(losing(":marks", () -> chat.join(room, "bob"))).isTrue();
      Message message = losing(":marks", () -> chat.send(room, "ada", "hi"));
      assertThat(chat.unread("bob", 9)).containsExactly(message);
      assertThat(losing(":marks", () -> chat.leave(room, "bob"))).isTrue();
      assertThat(losing(":marks", () -> chat.deleteRoom(room))).isTrue();

      ArticleBoard board = ArticleBoard.of(client, name);
      String id = losing(":index", () -> board.post("ada", "title", "")).id();
      assertThat(losing(":index", () -> board.vote("bob", id, Vote.UP)))
          .isEqualTo(VoteResult.COUNTED);
      assertThat(losing(":index", () -> board.addToGroup(id, "g"))).isTrue();
      assertThat(losing(":index", () -> board.delete(id))).isTrue();

      assertThat(losing(":user:", () -> Likes.of(client, name).like("ada", "tea"))).isTrue();
      assertThat(losing(":unique", () -> Users.of(client, name).signUp("ada", Map.of())))
          .isPresent();
      Raffle raffle = Raffle.of(client, name);
      assertThat(losing(":entrants", () -> raffle.enterAll(List.of("ada", "bob")))).isEqualTo(2);
      String winner = losing(":raffle:", () -> raffle.draw("gold", 1)).get(0);
      assertThat(raffle.draw("silver", 2)).hasSize(1).doesNotContain(winner);
    }
  }

  @CanIgnoreReturnValue
  private <T> T losing(String trigger, Supplier<T> write) {
    FaultProxy.Trap trap = proxy.dropReplyTo(trigger);
    T result = write.get();
    assertThat(trap.hasSprung()).isTrue();
    return result;
  }
}
