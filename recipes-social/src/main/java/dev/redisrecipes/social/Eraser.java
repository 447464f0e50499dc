package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.social.Relation.Link;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Erases a user from timelines, a piece at a time. Each piece removes only the very follows and
 * posts that it saw, so a late one spares those of a new user with the same id.
 */
record Eraser(Spread spread) {
  static final Script BEGIN = Script.load(Eraser.class, "begin-erasing", Effect.ONCE);
  private static final Script NEXT = Script.load(Eraser.class, "next-to-erase", Effect.CONFIRMED);

  void erase(String user, Reach reach) {
    Key partition = spread.partitionOf(user);
    Call begin = BEGIN.call(partition, Outbox.keyIn(partition), spread.key(Feeds.HOME, user));
    spread.finishWhole(partition, spread.write(begin.arg(reach.word()).arg(user)), this::run);
  }

  /** Runs a piece of the step {@code erase, settings, user}. */
  List<String> run(List<String> step) {
    String user = step.get(2);
    Call next = NEXT.call(spread.partitionOf(user));
    Stream.of(Follows.FOLLOWING, Follows.FOLLOWERS, Feeds.PROFILE, Feeds.MERGED, Feeds.HOME)
        .forEach(part -> next.key(spread.key(part, user)));
    Reply left = spread.write(next.arg(user));
    if (left.isNil()) {
      return Spread.DONE;
    }
    List<Link> links = new ArrayList<>();
    for (List<String> followed : Lists.partition(Bulk.texts(left.get(0)), 2)) {
      links.add(new Link(user, followed.get(0), followed.get(1)));
    }
    for (List<String> follower : Lists.partition(Bulk.texts(left.get(1)), 2)) {
      links.add(new Link(follower.get(0), user, follower.get(1)));
    }
    if (!new Follows(spread).change(false, links, Reach.of(step.get(1))).copied()) {
      throw new UnavailableException("Some follows of an erased user are not yet removed.", null);
    }
    List<PostRef> refs = PostRef.allOf(left.get(2));
    new Posts(spread).erase(refs);
    new FanOut(spread).unpublish(user, refs);
    return step;
  }
}
