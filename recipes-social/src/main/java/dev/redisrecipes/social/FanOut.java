package dev.redisrecipes.social;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Carries a new or deleted post to its author's profile, and to 1,000 followers at a time.
 *
 * <p>One script changes the profile and then reads the followers, and another adds a follower and
 * then reads the profile. So whichever comes second sees the first, and a post that races a follow
 * reaches the follower one way or the other. An entry that arrives after its post's deletion or an
 * unfollow stays in the home timeline, where reads pass over it.
 */
record FanOut(Spread spread) {
  private static final Script PUBLISH = Script.load(FanOut.class, "publish", Effect.CONFIRMED);
  private static final Script DELIVER = Script.load(FanOut.class, "deliver", Effect.CONFIRMED);
  private static final Script WITHDRAW = Script.load(FanOut.class, "withdraw", Effect.CONFIRMED);
  private static final int HOMES_IN_A_SCRIPT = 100;

  /** An old post is looked for all through each timeline, so long ones go fewer at a time. */
  private static final int ENTRIES_IN_A_SCRIPT = 100_000;

  private static final int REFS_IN_A_SCRIPT = 100;

  /** An author, and the score and name of the last follower that their posts have reached. */
  private record Reached(String author, String score, String follower) {}

  /** Runs a step that may be old, and whose posts may have been deleted since. */
  List<String> run(List<String> step) {
    ListMultimap<Reached, PostRef> posts = postsOf(step);
    if (isAdding(step)) {
      posts
          .values()
          .retainAll(
              new Posts(spread).resolve(Effect.FRESH_READ, List.copyOf(posts.values())).keySet());
    }
    return advance(step, posts);
  }

  /** Runs a step that was made a moment ago. */
  List<String> runFresh(List<String> step) {
    return advance(step, postsOf(step));
  }

  /** Takes posts off their author's profile, and tells no follower. */
  void unpublish(String author, List<PostRef> refs) {
    spread.writeAll(
        Lists.transform(
            Lists.partition(refs, REFS_IN_A_SCRIPT),
            some -> publish(false, new Reached(author, "", ""), some)));
  }

  private List<String> advance(List<String> step, ListMultimap<Reached, PostRef> posts) {
    boolean adding = isAdding(step);
    int homeSize = Reach.of(step.get(1)).homeSize();
    List<Reached> authors = List.copyOf(posts.keySet());
    Iterator<Reply> replies =
        spread
            .writeAll(Lists.transform(authors, each -> publish(adding, each, posts.get(each))))
            .iterator();
    List<Call> deliveries = new ArrayList<>();
    List<String> rest = new ArrayList<>(step.subList(0, 2));
    for (Reached reached : authors) {
      Reply reply = replies.next();
      List<String> followers = Bulk.texts(reply.get(0));
      List<List<Key>> batches = homesOf(followers, homeSize);
      String score = reply.get(1).asText();
      for (PostRef ref : posts.get(reached)) {
        batches.forEach(
            keys ->
                deliveries.add(
                    (adding ? DELIVER : WITHDRAW).call(keys).arg(ref.bytes).arg(homeSize)));
        if (!score.isEmpty()) {
          rest.addAll(ref.words());
          Collections.addAll(rest, score, followers.get(followers.size() - 1));
        }
      }
    }
    spread.writeAll(deliveries);
    return rest.size() > 2 ? rest : Spread.DONE;
  }

  /** The keys of each script: a partition, and some home timelines in it. */
  private List<List<Key>> homesOf(List<String> users, int homeSize) {
    int most = Math.min(HOMES_IN_A_SCRIPT, ENTRIES_IN_A_SCRIPT / homeSize);
    List<List<Key>> batches = new ArrayList<>();
    for (List<String> batch : spread.batches(users, user -> user, most)) {
      Key partition = spread.partitionOf(batch.get(0));
      batches.add(
          Stream.concat(Stream.of(partition), batch.stream().map(partition.part(Feeds.HOME)::part))
              .toList());
    }
    return batches;
  }

  private Call publish(boolean adding, Reached reached, List<PostRef> refs) {
    String author = reached.author();
    Key partition = spread.partitionOf(author);
    Call call =
        PUBLISH.call(
            partition,
            Relation.removalsIn(partition),
            spread.key(Feeds.PROFILE, author),
            spread.key(Follows.FOLLOWERS, author));
    call.arg(adding).arg(author).arg(reached.score()).arg(reached.follower());
    refs.forEach(ref -> call.arg(ref.bytes));
    return call;
  }

  private static boolean isAdding(List<String> step) {
    return step.get(0).equals("post");
  }

  private static ListMultimap<Reached, PostRef> postsOf(List<String> step) {
    ListMultimap<Reached, PostRef> posts = LinkedListMultimap.create();
    for (List<String> words : Lists.partition(step.subList(2, step.size()), 6)) {
      PostRef ref = PostRef.of(words);
      posts.put(new Reached(ref.author, words.get(4), words.get(5)), ref);
    }
    return posts;
  }
}
