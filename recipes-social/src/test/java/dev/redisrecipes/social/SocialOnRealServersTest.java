package dev.redisrecipes.social;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Durability;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.Servers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@NeedsRedisProcess
class SocialOnRealServersTest {
  @Test
  void aFullRedisRefusesNewDataEvictsNothingAndCanBeDrained() {
    try (Servers servers = new Servers()) {
      RedisProcess server = servers.start("maxmemory-policy volatile-lru");
      try (Recipes recipes = Recipes.connect(server.uri())) {
        Timelines timelines = Timelines.of(recipes, "main");
        timelines.followAll(Map.of("bob", List.of("ada", "cy")));
        Post post = timelines.post("ada", "hello");
        timelines.post("cy", "hello");
        Chat chat = Chat.builder(recipes, "main").history(0).build();
        String room = chat.createRoom(Set.of("ada", "bob"));
        chat.send(room, "ada", "hi");
        Likes likes = Likes.of(recipes, "main");
        likes.likeAll("ada", List.of("tea", "cake"));
        ArticleBoard board = ArticleBoard.of(recipes, "main");
        String article = board.post("ada", "title", "").id();
        Raffle raffle = Raffle.of(recipes, "main");
        raffle.enter("ada");
        Users users = Users.of(recipes, "main");
        String user = users.signUp("ada", Map.of()).orElseThrow().id();

        Servers.ask(server, jedis -> jedis.configSet("maxmemory", "1"));
        List<Runnable> growing =
            List.of(
                () -> timelines.post("ada", "more"),
                () -> timelines.follow("cy", "ada"),
                () -> chat.send(room, "ada", "more"),
                () -> chat.join(room, "cy"),
                () -> chat.createRoom("new", Set.of("cy")),
                () -> likes.like("bob", "tea"),
                () -> board.post("ada", "more", ""),
                () -> board.vote("bob", article, Vote.UP),
                () -> raffle.enter("bob"),
                () -> users.editProfile(user, Map.of("a", "b")));
        growing.forEach(
            write ->
                assertThatThrownBy(write::run)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("memory"));

        assertThat(timelines.home("bob", 9).items()).hasSize(2);
        assertThat(timelines.delete("ada", post.id()) && timelines.unfollow("bob", "ada")).isTrue();
        timelines.erase("cy");
        assertThat(
                timelines.postCount("cy")
                    + timelines.postCount("ada")
                    + timelines.followerCount("ada"))
            .isZero();
        chat.acknowledge("bob", chat.unread("bob", 9));
        assertThat(chat.history(room, "bob", 9).items()).isEmpty();
        assertThat(chat.leave(room, "bob") && chat.deleteRoom(room)).isTrue();
        assertThat(chat.rooms("ada", 9).items()).isEmpty();
        likes.unlike("ada", "tea");
        likes.eraseItem("cake");
        assertThat(likes.count("tea") + likes.countLikedBy("ada")).isZero();
        assertThat(board.vote("ada", article, Vote.NONE)).isEqualTo(VoteResult.COUNTED);
        assertThat(board.delete(article) && users.remove(user)).isTrue();
        assertThat(raffle.draw("gold", 2)).containsExactly("ada");
        raffle.delete();
      }
    }
  }

  @Test
  void aListenerHearsAMessageOnlyOnceTheReplicaHasIt() {
    try (Servers servers = new Servers()) {
      RedisProcess primary = servers.start();
      RedisProcess replica = servers.startReplicaOf(primary);
      try (Recipes recipes = Recipes.connect(primary.uri());
          Recipes hasty = Recipes.builder().durability(Durability.none()).connect(primary.uri())) {
        Chat chat = Chat.of(recipes, "main");
        String room = chat.createRoom(Set.of("ada", "bob"));
        List<Message> heard = new CopyOnWriteArrayList<>();
        var unused = chat.listen("bob", heard::add);
        Servers.pause(replica);
        Message sent = Chat.of(hasty, "main").send(room, "ada", "hi");
        holdsFor(ofMillis(400), heard::isEmpty);
        Servers.resume(replica);
        eventually().until(() -> heard.equals(List.of(sent)));
      }
    }
  }

  @Test
  void timelinesAndRoomsSpreadOverAClusterAndSurviveAMigration() throws Exception {
    try (ClusterDeployment cluster = new ClusterDeployment(false);
        Recipes recipes = Recipes.builder().timeLimit(ofSeconds(30)).connect(cluster.uri())) {
      Timelines timelines = Timelines.of(recipes, "main");
      Chat chat = Chat.builder(recipes, "main").history(0).build();
      List<String> fans = SocialFixture.names("fan", 60);
      timelines.followAll(SocialFixture.following("ada", fans));
      timelines.post("ada", "before");
      chat.createRoom("room", fans);
      chat.send("room", "fan0", "before");
      assertThat(cluster.primaries)
          .allMatch(node -> !Servers.ask(node, jedis -> jedis.keys("*:home:*")).isEmpty());

      // Both structures have one name, so a subject's partition is the same slot in each.
      ClusterDeployment.Migration migration =
          cluster.beginMigration(Partitions.of(recipes.backend(), "chat", "main", 16).of("room"));
      Background<Post> posting = Background.start(() -> timelines.post("ada", "during"));
      Background<Message> sending = Background.start(() -> chat.send("room", "fan0", "during"));
      migration.moveKeys();
      migration.finish();
      posting.join();
      assertThat(sending.join().id()).isEqualTo(2);
      for (String fan : fans) {
        assertThat(timelines.home(fan, 9).items())
            .map(Post::text)
            .containsExactly("during", "before");
        chat.acknowledge(fan, chat.unread(fan, 9));
      }
      assertThat(chat.history("room", "fan0", 9).items()).isEmpty();
    }
  }
}
