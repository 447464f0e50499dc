package dev.redisrecipes.social;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ChildJvm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Many threads on clients that lose replies, and a process that is killed, against simple models.
 */
class ModelsTest extends SocialFixture {
  private static final int THREADS = 6;
  private static final List<String> USERS = names("u", 8);

  /** Follows, posts and chats until it is killed, and prints each round that it has finished. */
  static final class Doomed {
    private Doomed() {}

    public static void main(String[] args) {
      try (Recipes recipes = Recipes.builder().namespace(args[1]).connect(args[0])) {
        Timelines timelines = timelines(recipes);
        Chat chat = Chat.of(recipes, "main");
        for (int round = 0; round < 300; round++) {
          timelines.post(NewPost.of("u" + round % 8, "").withId("doomed" + round));
          timelines.follow("u0", "u" + (1 + round % 7));
          timelines.unfollow("u1", "u" + round % 8);
          chat.send("room", "doomed", "" + round);
          System.out.println(round);
        }
      }
    }
  }

  @Test
  void everyPostIsOnceInEveryFollowersTimelineAndChatHasNoGap() throws Exception {
    Timelines timelines = timelines(recipes);
    Chat chat = Chat.of(recipes, "main");
    chat.createRoom("room", Set.of("doomed", "reader"));
    ChildJvm doomed =
        closeLater(new ChildJvm(Doomed.class, redis.uri().toString(), redis.namespace()));
    for (int round = 0; round < 10; round++) {
      assertThat(doomed.readLine()).isEqualTo("" + round);
    }
    doomed.kill();

    Set<String> posted = ConcurrentHashMap.newKeySet();
    List<Timelines> clients = List.of(timelines(unluckyClient(1)), timelines(unluckyClient(2)));
    Background.inParallel(
        THREADS, thread -> actAtRandom(clients.get(thread % 2), new Random(thread), posted));
    awaitNoSteps();

    posted.addAll(names("doomed", 300));
    Collection<Post> posts = timelines.getAll(posted).values();
    assertThat(posts).hasSizeGreaterThanOrEqualTo(posted.size() - 290);
    for (String user : USERS) {
      List<String> followed = timelines.following(user, 100).items();
      assertThat(timelines.followers(user, 100).items())
          .hasSize((int) timelines.followerCount(user))
          .containsExactlyInAnyOrderElementsOf(
              USERS.stream().filter(each -> timelines.isFollowing(each, user)).toList());
      assertThat(all(timelines.home(user, 30), next -> timelines.home(user, 30, next)))
          .isSortedAccordingTo(Comparator.comparing(Post::time).reversed())
          .containsExactlyInAnyOrderElementsOf(
              posts.stream().filter(post -> followed.contains(post.author())).toList());
      assertThat(timelines.postCount(user))
          .isEqualTo(posts.stream().filter(post -> post.author().equals(user)).count());
    }
    assertThat(chat.unread("reader", 1000))
        .hasSizeGreaterThanOrEqualTo(10)
        .allMatch(message -> message.text().equals("" + (message.id() - 1)));
  }

  @Test
  void readersAndListenersGetEveryMessageOnceAndInOrder() throws Exception {
    int each = 50;
    Chat chat = Chat.builder(unluckyClient(3), "main").history(0).build();
    List<String> members = names("m", THREADS);
    String room = chat.createRoom(members);
    chat.join(room, "listener");
    List<Message> heard = new CopyOnWriteArrayList<>();
    Chat other = Chat.of(unluckyClient(4), "main");
    closeLater(
        other.listen(
            "listener",
            message -> {
              other.acknowledge("listener", List.of(message));
              heard.add(message);
            }));
    Map<Long, Message> sent = new ConcurrentSkipListMap<>();
    Map<String, List<Message>> read = new ConcurrentHashMap<>();
    Background.inParallel(
        THREADS,
        thread -> {
          Random random = new Random(thread);
          String user = members.get(thread);
          List<Message> mine = new ArrayList<>();
          for (int i = 0; i < each; i++) {
            Message message = chat.send(room, user, user + " " + i);
            assertThat(sent.put(message.id(), message)).isNull();
            if (random.nextBoolean()) {
              List<Message> unread = chat.unread(user, 1 + random.nextInt(12));
              mine.addAll(unread);
              chat.acknowledge(user, unread);
            }
          }
          read.put(user, mine);
        });

    assertThat(sent.keySet())
        .containsExactlyElementsOf(
            LongStream.rangeClosed(1, (long) THREADS * each).boxed().toList());
    for (String user : members) {
      List<Message> rest = chat.unread(user, 1000);
      assertThat(chat.unreadCounts(user).getOrDefault(room, 0L)).isEqualTo(rest.size());
      chat.acknowledge(user, rest);
      read.get(user).addAll(rest);
      assertThat(read.get(user))
          .isEqualTo(
              sent.values().stream().filter(message -> !message.sender().equals(user)).toList());
    }
    eventually().until(() -> heard.size() >= sent.size());
    assertThat(heard).containsExactlyElementsOf(sent.values());
    assertThat(chat.history(room, "m0", 10).items()).isEmpty();
  }

  @Test
  void likesAndVotesAddUp() throws Exception {
    Recipes client = unluckyClient(5);
    Likes likes = Likes.of(client, "main");
    ArticleBoard board = ArticleBoard.of(client, "main");
    String article = board.post(NewArticle.of("ada", "title", "").withGroups(List.of("g"))).id();
    AtomicInteger liked = new AtomicInteger();
    Vote[] votes = new Vote[THREADS];
    Background.inParallel(
        THREADS,
        thread -> {
          Random random = new Random(thread);
          votes[thread] = Vote.NONE;
          for (int i = 0; i < 40; i++) {
            String user = "u" + random.nextInt(3);
            liked.addAndGet(
                random.nextBoolean()
                    ? (likes.like(user, "tea") ? 1 : 0)
                    : (likes.unlike(user, "tea") ? -1 : 0));
            Vote vote = List.of(Vote.UP, Vote.DOWN, Vote.NONE).get(random.nextInt(3));
            assertThat(board.vote("v" + thread, article, vote))
                .isEqualTo(vote == votes[thread] ? VoteResult.UNCHANGED : VoteResult.COUNTED);
            votes[thread] = vote;
          }
        });
    assertThat(likes.whoLiked("tea", 10).items())
        .hasSize(liked.get())
        .containsExactlyInAnyOrderElementsOf(
            USERS.stream().filter(user -> likes.hasLiked(user, "tea")).toList());
    List<Article> listed = board.list(ArticleList.byScore().inGroup("g"), 10).items();
    assertThat(listed).hasSize(1);
    assertThat(listed.get(0).upVotes())
        .isEqualTo(1 + Collections.frequency(List.of(votes), Vote.UP));
    assertThat(listed.get(0).downVotes())
        .isEqualTo(Collections.frequency(List.of(votes), Vote.DOWN));
  }

  @Test
  void racingDrawsAgreeAndNobodyWinsTwice() throws Exception {
    Raffle raffle = Raffle.of(unluckyClient(6), "main");
    assertThat(raffle.enterAll(names("e", 1000))).isEqualTo(1000);
    Map<Integer, List<String>> drawn = new ConcurrentHashMap<>();
    Background.inParallel(
        THREADS, thread -> drawn.put(thread, raffle.draw("tier" + thread % 3, 300)));
    Set<String> winners = new HashSet<>();
    for (int tier = 0; tier < 3; tier++) {
      assertThat(drawn.get(tier)).isEqualTo(drawn.get(tier + 3));
      winners.addAll(drawn.get(tier));
    }
    assertThat(winners).hasSize(900);
  }

  private static Timelines timelines(Recipes client) {
    return Timelines.builder(client, "main").partitions(3).popularAbove(5).build();
  }

  private static void actAtRandom(Timelines timelines, Random random, Set<String> posted) {
    List<Post> mine = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      int index = random.nextInt(8);
      String user = USERS.get(index);
      String other = USERS.get((index + 1 + random.nextInt(7)) % 8);
      int dice = random.nextInt(10);
      if (dice < 3) {
        timelines.follow(user, other);
      } else if (dice < 6) {
        timelines.unfollow(user, other);
      } else if (dice < 9 || mine.isEmpty()) {
        Post post = timelines.post(user, "text");
        mine.add(post);
        posted.add(post.id());
      } else {
        Post post = mine.remove(random.nextInt(mine.size()));
        assertThat(timelines.delete(post.author(), post.id())).isTrue();
        posted.remove(post.id());
      }
    }
  }
}
