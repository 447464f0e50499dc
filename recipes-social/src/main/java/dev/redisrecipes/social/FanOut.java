package dev.redisrecipes.social;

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
import java.util.Set;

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

  /** A post, and the score and name of the last follower that it has reached. */
  private record Progress(PostRef ref, String score, String follower) {}

  /** Runs a step that may be old, and whose posts may have been deleted since. */
  List<String> run(List<String> step) {
    List<Progress> posts = postsOf(step);
    if (isAdding(step)) {
      Set<PostRef> alive =
          new Posts(spread)
              .resolve(Effect.FRESH_READ, Lists.transform(posts, Progress::ref))
              .keySet();
      posts = posts.stream().filter(post -> alive.contains(post.ref())).toList();
    }
    return advance(step, posts);
  }

  /** Runs a step that was made a moment ago. */
  List<String> runFresh(List<String> step) {
    return advance(step, postsOf(step));
  }

  /** Takes posts off their author's profile, and tells no follower. */
  void unpublish(List<PostRef> refs) {
    spread.writeAll(Lists.transform(refs, ref -> publish(false, new Progress(ref, "", ""))));
  }

  private List<String> advance(List<String> step, List<Progress> posts) {
    boolean adding = isAdding(step);
    int homeSize = Reach.of(step.get(1)).homeSize();
    Iterator<Reply> replies =
        spread.writeAll(Lists.transform(posts, post -> publish(adding, post))).iterator();
    List<Call> deliveries = new ArrayList<>();
    List<String> rest = new ArrayList<>(step.subList(0, 2));
    for (Progress post : posts) {
      Reply reply = replies.next();
      List<String> followers = Bulk.texts(reply.get(0));
      for (List<String> batch : spread.batches(followers, user -> user, HOMES_IN_A_SCRIPT)) {
        Key partition = spread.partitionOf(batch.get(0));
        Key homes = partition.part(Feeds.HOME);
        Call call = (adding ? DELIVER : WITHDRAW).call(partition);
        batch.forEach(user -> call.key(homes.part(user)));
        deliveries.add(call.arg(post.ref().bytes).arg(homeSize));
      }
      String score = reply.get(1).asText();
      if (!score.isEmpty()) {
        rest.addAll(post.ref().words());
        Collections.addAll(rest, score, followers.get(followers.size() - 1));
      }
    }
    spread.writeAll(deliveries);
    return rest.size() > 2 ? rest : Spread.DONE;
  }

  private Call publish(boolean adding, Progress post) {
    String author = post.ref().author;
    Key partition = spread.partitionOf(author);
    return PUBLISH
        .call(
            partition,
            Relation.removalsIn(partition),
            spread.key(Feeds.PROFILE, author),
            spread.key(Follows.FOLLOWERS, author))
        .arg(adding)
        .arg(post.ref().bytes)
        .arg(author)
        .arg(post.score())
        .arg(post.follower());
  }

  private static boolean isAdding(List<String> step) {
    return step.get(0).equals("post");
  }

  private static List<Progress> postsOf(List<String> step) {
    return Lists.partition(step.subList(2, step.size()), 6).stream()
        .map(words -> new Progress(PostRef.of(words), words.get(4), words.get(5)))
        .toList();
  }
}
