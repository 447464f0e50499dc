package dev.redisrecipes.proof.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Article;
import dev.redisrecipes.social.ArticleBoard;
import dev.redisrecipes.social.ArticleList;
import dev.redisrecipes.social.Chat;
import dev.redisrecipes.social.Likes;
import dev.redisrecipes.social.Message;
import dev.redisrecipes.social.NewArticle;
import dev.redisrecipes.social.NewMessage;
import dev.redisrecipes.social.NewPost;
import dev.redisrecipes.social.Post;
import dev.redisrecipes.social.Raffle;
import dev.redisrecipes.social.Timelines;
import dev.redisrecipes.social.User;
import dev.redisrecipes.social.Users;
import dev.redisrecipes.social.Vote;
import dev.redisrecipes.social.VoteResult;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class SocialExhibit implements Exhibit {
  private static final Map<String, String> ATTRIBUTES = Map.of("image", "7.jpg");

  @Override
  public void write(Recipes recipes) {
    assertThat(Users.of(recipes, "main").signUp("7", "Élodie", Map.of("city", "Paris")))
        .isPresent();

    Timelines timelines = timelines(recipes);
    timelines.followAll(
        Map.of("bob", List.of("ada", "star"), "cy", List.of("star"), "eve", List.of("ada")));
    timelines.unfollow("eve", "ada");
    timelines.post(NewPost.of("ada", "copied").withId("first").withAttributes(ATTRIBUTES));
    timelines.post("star", "merged");

    Chat chat = Chat.of(recipes, "support");
    chat.createRoom("help", Set.of("ada", "bob"));
    chat.acknowledge("bob", List.of(chat.send("help", "ada", "read")));
    chat.send("help", "ada", NewMessage.of("unread").withId("once").withAttributes(ATTRIBUTES));
    chat.send("help", "bob", "own");

    ArticleBoard board = ArticleBoard.of(recipes, "news");
    board.post(
        NewArticle.of("ada", "Fair locks", "https://example.com")
            .withId("locks")
            .withGroups(List.of("java")));
    assertThat(board.vote("bob", "locks", Vote.DOWN)).isEqualTo(VoteResult.COUNTED);

    Likes.of(recipes, "photos").like("ada", "sunset");
    Raffle raffle = Raffle.of(recipes, "party");
    raffle.enter("ada");
    assertThat(raffle.draw("bicycle", 1)).containsExactly("ada");
    raffle.enter("bob");
  }

  @Override
  public void open(Recipes recipes) {
    assertThat(Users.of(recipes, "main").findByLogin("ÉLODIE"))
        .contains(new User("7", "Élodie", Map.of("city", "Paris")));

    Timelines timelines = timelines(recipes);
    assertThat(timelines.home("bob", 9).items())
        .extracting(Post::text)
        .containsExactly("merged", "copied");
    assertThat(timelines.get("first").orElseThrow().attributes()).isEqualTo(ATTRIBUTES);
    assertThat(timelines.followers("ada", 9).items()).containsExactly("bob");
    assertThat(timelines.followingCount("bob")).isEqualTo(2);

    Chat chat = Chat.of(recipes, "support");
    assertThat(chat.unread("bob", 9)).extracting(Message::attributes).containsExactly(ATTRIBUTES);
    assertThat(chat.send("help", "ada", NewMessage.of("unread").withId("once")).id()).isEqualTo(2);
    assertThat(chat.history("help", "ada", 9).items())
        .extracting(Message::text)
        .containsExactly("own", "unread", "read");

    ArticleBoard board = ArticleBoard.of(recipes, "news");
    assertThat(board.list(ArticleList.byScore().inGroup("java"), 9).items())
        .extracting(Article::downVotes)
        .containsExactly(1L);
    assertThat(board.vote("bob", "locks", Vote.DOWN)).isEqualTo(VoteResult.UNCHANGED);

    Likes likes = Likes.of(recipes, "photos");
    assertThat(likes.whoLiked("sunset", 9).items()).containsExactly("ada");
    assertThat(likes.hasLiked("ada", "sunset")).isTrue();
    Raffle raffle = Raffle.of(recipes, "party");
    assertThat(raffle.draw("bicycle", 1)).containsExactly("ada");
    assertThat(raffle.draw("books", 2)).containsExactly("bob");
  }

  private static Timelines timelines(Recipes recipes) {
    return Timelines.builder(recipes, "main").popularAbove(1).build();
  }
}
