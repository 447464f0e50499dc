package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.ArticleBoard;
import dev.redisrecipes.social.Likes;
import dev.redisrecipes.social.NewArticle;
import dev.redisrecipes.social.Raffle;
import dev.redisrecipes.social.User;
import dev.redisrecipes.social.Users;
import dev.redisrecipes.social.Vote;
import dev.redisrecipes.social.VoteResult;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Votes, likes, sign-ups and raffle entries each count once, and nobody wins twice. */
final class Ballots implements Workload {
  private final Ledger votes = new Ledger("votes");
  private final Ledger likes = new Ledger("likes");
  private final Ledger signUps = new Ledger("sign-ups");
  private final Ledger entries = new Ledger("raffle entries");
  private final Map<String, List<String>> draws = new ConcurrentHashMap<>();

  @Override
  public Step join(Recipes client) {
    ArticleBoard board = ArticleBoard.of(client, "news");
    Likes hearts = Likes.of(client, "photos");
    Users users = Users.of(client, "main");
    Raffle raffle = Raffle.of(client, "party");
    board.post(NewArticle.of("ada", "Fair locks", "https://example.com").withId("locks"));
    return random -> {
      switch (random.nextInt(5)) {
        case 0 ->
            votes.write(
                id -> assertThat(board.vote(id, "locks", Vote.UP)).isEqualTo(VoteResult.COUNTED));
        case 1 -> likes.write(id -> assertThat(hearts.like(id, "sunset")).isTrue());
        case 2 -> signUps.write(id -> assertThat(users.signUp(id, Map.of())).isPresent());
        case 3 -> entries.write(id -> assertThat(raffle.enter(id)).isTrue());
        default -> draws.computeIfAbsent(Ledger.newId(), tier -> raffle.draw(tier, 1));
      }
    };
  }

  @Override
  public void check(Recipes client) {
    votes.assertCounted(ArticleBoard.of(client, "news").get("locks").orElseThrow().upVotes() - 1);
    eventually().untilAsserted(() -> likes.assertStoredOnce(likers(Likes.of(client, "photos"))));
    signUps.assertStoredOnce(everyone(Users.of(client, "main")).stream().map(User::login).toList());

    Raffle raffle = Raffle.of(client, "party");
    entries.assertStoredOnce(
        Workload.everyPage(raffle.entrants(1000), next -> raffle.entrants(1000, next)));
    assertThat(draws.values().stream().flatMap(List::stream)).as("winners").doesNotHaveDuplicates();
    draws.forEach((tier, winners) -> assertThat(raffle.winners(tier)).contains(winners));
  }

  @Override
  public void tidy(Recipes client) {
    ArticleBoard.of(client, "news").delete("locks");
    Likes hearts = Likes.of(client, "photos");
    likers(hearts).forEach(user -> hearts.unlike(user, "sunset"));
    Users users = Users.of(client, "main");
    everyone(users).forEach(user -> users.remove(user.id()));
    Raffle.of(client, "party").delete();
  }

  private static List<String> likers(Likes hearts) {
    return Workload.everyPage(
        hearts.whoLiked("sunset", 1000), next -> hearts.whoLiked("sunset", 1000, next));
  }

  private static List<User> everyone(Users users) {
    return Workload.everyPage(users.list(1000), next -> users.list(1000, next));
  }
}
