package dev.redisrecipes.social;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.redisrecipes.Page;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ArticleBoardTest extends SocialFixture {
  private ArticleBoard board;

  @BeforeEach
  void open() {
    board = ArticleBoard.of(recipes, "news");
  }

  @Test
  void eachUserHasOneVoteAndTheAuthorsCounts() {
    Article posted =
        board.post(
            NewArticle.of("ada", "Title", "https://example.com").withAttributes(Map.of("a", "b")));
    String id = posted.id();
    assertThat(board.get(id)).contains(posted);
    assertThat(posted.score()).isEqualTo((posted.time().toEpochMilli() + 432_000) / 1000.0);
    assertThat(board.vote("ada", id, Vote.UP)).isEqualTo(VoteResult.UNCHANGED);
    assertThat(board.vote("bob", id, Vote.UP)).isEqualTo(VoteResult.COUNTED);
    assertThat(board.vote("bob", id, Vote.DOWN)).isEqualTo(VoteResult.COUNTED);
    assertThat(board.vote("ada", id, Vote.NONE)).isEqualTo(VoteResult.COUNTED);
    assertThat(board.vote("ada", "none", Vote.UP)).isEqualTo(VoteResult.NO_SUCH_ARTICLE);
    assertThat(board.get(id).orElseThrow())
        .returns(0L, Article::upVotes)
        .returns(1L, Article::downVotes)
        .returns((posted.time().toEpochMilli() - 432_000) / 1000.0, Article::score);
    assertThat(board.voteOf("ada", id)).isEqualTo(Vote.NONE);
    assertThat(board.votesOf("bob", List.of(id, "none")).values())
        .containsExactly(Vote.DOWN, Vote.NONE);
  }

  @Test
  void newArticlesRiseAndVotingEndsAfterAWeek(EmbeddedRedis server) {
    board = ArticleBoard.of(client(server.uri()), "news");
    String old = board.post("ada", "old", "").id();
    server.advanceClock(ofMinutes(10));
    board.post("bob", "new", "");
    board.vote("u1", old, Vote.UP);
    assertThat(titles(ArticleList.byScore())).containsExactly("new", "old");
    server.advanceClock(Duration.ofDays(6));
    board.vote("u2", old, Vote.UP);
    assertThat(titles(ArticleList.byScore())).containsExactly("old", "new");
    assertThat(titles(ArticleList.byTime())).containsExactly("new", "old");
    server.advanceClock(Duration.ofDays(1));
    assertThat(board.vote("u2", old, Vote.NONE)).isEqualTo(VoteResult.CLOSED);
  }

  @Test
  void groupsWithAnyNamesFollowVotesAndDeletions() {
    for (String name : ODD_NAMES) {
      board.post(NewArticle.of(name, name, "").withId(name).withGroups(List.of(name)));
    }
    Article last = board.post("ada", "last", "");
    board.vote("bob", "a", Vote.UP);
    assertThat(board.addToGroup(last.id(), "a")).isTrue();
    assertThat(board.addToGroup(last.id(), "a")).isFalse();
    assertThat(titles(ArticleList.byScore().inGroup("a"))).containsExactly("a", "last");
    assertThat(titles(ArticleList.byTime().inGroup("a"))).containsExactly("last", "a");
    assertThat(board.removeFromGroup(last.id(), "a")).isTrue();
    assertThat(board.count(ArticleList.byTime())).isEqualTo(ODD_NAMES.size() + 1);
    assertThat(board.getAll(ODD_NAMES).keySet()).containsExactlyElementsOf(ODD_NAMES);
    for (String name : ODD_NAMES) {
      assertThat(titles(ArticleList.byScore().inGroup(name))).containsExactly(name);
      assertThat(board.delete(name)).isTrue();
    }
    board.delete(last.id());
    assertThat(keys()).noneMatch(key -> key.contains(":index") || key.contains(":votes"));
  }

  @Test
  void pagesAreFullAndSurviveTheDeletionOfTheirAnchor() {
    List<String> ids = names("", 80);
    ids.forEach(id -> board.post(NewArticle.of("ada", "x".repeat(10_000), "").withId(id)));
    Page<Article> first = board.list(ArticleList.byTime(), 70);
    board.delete("10");
    String cursor = first.next().orElseThrow();
    assertThat(first.items()).map(Article::id).isEqualTo(Lists.reverse(ids.subList(10, 80)));
    assertThat(board.list(ArticleList.byTime(), 10, cursor).map(Article::id))
        .isEqualTo(new Page<>(Lists.reverse(ids.subList(0, 10)), Optional.empty()));
    assertThatThrownBy(() -> board.list(ArticleList.byScore(), 1, cursor))
        .hasMessageContaining("cursor");
  }

  @Test
  void refusesWhatWouldSpoilTheBoard() {
    Article first =
        board.post(NewArticle.of("ada", "first", "").withId("7").withGroups(names("g", 100)));
    assertThat(board.post(NewArticle.of("ada", "again", "").withId("7"))).isEqualTo(first);
    assertThatThrownBy(() -> board.post(NewArticle.of("eve", "", "").withId("7")))
        .hasMessageContaining("another author");
    assertThatThrownBy(() -> board.addToGroup("7", "more")).hasMessageContaining("100 groups");
    assertThatThrownBy(
            () ->
                ArticleBoard.builder(recipes, "news")
                    .voteWeight(ofSeconds(1))
                    .build()
                    .vote("a", "7", Vote.UP))
        .hasMessageContainingAll("432000", "1000");
  }

  private List<String> titles(ArticleList listing) {
    return Lists.transform(
        all(board.list(listing, 1), next -> board.list(listing, 1, next)), Article::title);
  }
}
