package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import dev.redisrecipes.Page;
import dev.redisrecipes.social.Relation.Change;
import dev.redisrecipes.social.Relation.Link;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Who follows whom, and what a change of that does to home timelines.
 *
 * <p>An author becomes popular in two stages, so that no post is lost between them. First each
 * follower is marked to merge the author's profile in, while posts still fan out. Then they stop.
 */
record Follows(Spread spread) {
  static final String FOLLOWING = "following";
  static final String FOLLOWERS = "followers";

  private static final Script MIRROR =
      Script.load(Follows.class, "mirror-follow", Effect.CONFIRMED);
  private static final Script SETTLE = Script.load(Follows.class, "settle-home", Effect.CONFIRMED);
  private static final Script PROMOTE = Script.load(Follows.class, "promote", Effect.CONFIRMED);
  private static final int MOST_RECENT_POSTS = 1000;
  private static final int SAMPLE = 200;

  Relation relation() {
    return new Relation(spread, FOLLOWING, FOLLOWERS);
  }

  Relation.Outcome change(boolean following, List<Link> links, Reach reach) {
    return relation().change(following, links, reach.word(), this::copy);
  }

  /** Runs a step of links that may be old. */
  List<String> run(List<String> step) {
    copy(relation().reread(step));
    return Spread.DONE;
  }

  /** Runs a piece of the step {@code promote, author, token, cursor}. */
  List<String> promote(List<String> step) {
    String author = step.get(1);
    String cursor = step.get(3).isEmpty() ? null : step.get(3);
    Page<String> followers =
        relation().page(Effect.FRESH_READ, relation().reverse(author), 1000, cursor);
    spread.writeAll(
        Lists.transform(followers.items(), user -> settle(new Link(user, author), true, 0)));
    if (followers.next().isPresent()) {
      return List.of(step.get(0), author, step.get(2), followers.next().get());
    }
    spread.write(PROMOTE.call(spread.partitionOf(author)).arg(author).arg(step.get(2)));
    return Spread.DONE;
  }

  /** Counts the latest follows of the people whom the user followed last. */
  List<Acquaintance> suggest(String user, int limit) {
    List<String> followed = Bulk.texts(spread.read(latestFollows(user)));
    Map<String, Integer> counts = new HashMap<>();
    for (Reply theirs : spread.readAll(Lists.transform(followed, this::latestFollows))) {
      theirs.items().forEach(each -> counts.merge(each.asText(), 1, Integer::sum));
    }
    counts.remove(user);
    followed.forEach(counts::remove);
    if (followed.size() == SAMPLE) {
      relation()
          .among(relation().forward(user), List.copyOf(counts.keySet()))
          .forEach(counts::remove);
    }
    return counts.entrySet().stream()
        .map(each -> new Acquaintance(each.getKey(), each.getValue()))
        .sorted(
            Comparator.comparingInt(Acquaintance::followedBy)
                .reversed()
                .thenComparing(Acquaintance::user))
        .limit(limit)
        .toList();
  }

  private Call latestFollows(String user) {
    return Call.command(Effect.READ, "ZREVRANGE")
        .key(relation().forward(user))
        .arg(0)
        .arg(SAMPLE - 1);
  }

  private void copy(Change change) {
    Reach reach = Reach.of(change.settings());
    Iterator<Reply> replies =
        spread
            .writeAll(Lists.transform(change.links(), link -> mirror(link, change.asOf(), reach)))
            .iterator();
    List<Call> settlements = new ArrayList<>();
    for (Link link : change.links()) {
      Reply reply = replies.next();
      boolean popular = reply.get(0).asLong() == 1;
      List<Reply> recent = reply.get(1).items();
      if (link.since().isEmpty() || popular || !recent.isEmpty()) {
        Call call = settle(link, popular, reach.homeSize());
        recent.forEach(ref -> call.arg(ref.asBytes()));
        settlements.add(call);
      }
      if (reply.get(2).asBytes().length > 0) {
        // Calling all of the promotion "the rest" moves it to the background.
        spread.outbox.finish(spread.partitionOf(link.to()), reply.get(2), step -> step);
      }
    }
    spread.writeAll(settlements);
  }

  private Call mirror(Link link, String asOf, Reach reach) {
    Key outbox = Outbox.keyIn(spread.partitionOf(link.to()));
    return relation()
        .mirror(MIRROR, link, asOf, spread.key(Feeds.PROFILE, link.to()), outbox)
        .arg(link.to())
        .arg(Math.min(reach.homeSize(), MOST_RECENT_POSTS))
        .arg(reach.popularAbove());
  }

  private Call settle(Link link, boolean popular, int homeSize) {
    String user = link.from();
    return SETTLE
        .call(
            spread.partitionOf(user),
            relation().forward(user),
            spread.key(Feeds.MERGED, user),
            spread.key(Feeds.HOME, user))
        .arg(link.to())
        .arg(popular)
        .arg(homeSize);
  }
}
