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

/**
 * Changes likes, and erases those of a user or an item a piece at a time. Each piece removes only
 * the very likes that it saw, so a late one spares those that came after the erasure.
 */
record LikeLinks(Spread spread) {
  private static final Script MIRROR =
      Script.load(LikeLinks.class, "mirror-link", Effect.CONFIRMED);
  private static final Script NEXT = Script.load(LikeLinks.class, "next-likes", Effect.CONFIRMED);
  private static final String USER = "u";
  private static final String ITEM = "i";

  Relation relation() {
    return new Relation(spread, "user", "item");
  }

  Relation.Outcome change(boolean liking, List<Link> links) {
    return relation().change(liking, links, "", this::copy);
  }

  void eraseUser(String user) {
    erase(USER, user);
  }

  void eraseItem(String item) {
    erase(ITEM, item);
  }

  /** Runs a step of links, or a piece of the step {@code erase, no settings, subject}. */
  List<String> run(List<String> step) {
    if (step.get(0).equals("link")) {
      copy(relation().reread(step));
      return Spread.DONE;
    }
    String subject = step.get(2);
    boolean isUser = subject.startsWith(USER);
    String id = subject.substring(1);
    Key list = isUser ? relation().forward(id) : relation().reverse(id);
    Reply left = spread.write(NEXT.call(spread.partitionOf(id), list).arg(subject));
    List<Link> links = new ArrayList<>();
    for (List<String> like : Lists.partition(Bulk.texts(left), 2)) {
      String other = like.get(0);
      links.add(isUser ? new Link(id, other, like.get(1)) : new Link(other, id, like.get(1)));
    }
    if (!change(false, links).copied()) {
      throw new UnavailableException("Some erased likes are not yet removed.", null);
    }
    return links.isEmpty() ? Spread.DONE : step;
  }

  private void erase(String kind, String id) {
    Key partition = spread.partitionOf(id);
    Call begin = Eraser.BEGIN.call(partition, Outbox.keyIn(partition)).arg("").arg(kind + id);
    spread.finishWhole(partition, spread.write(begin), this::run);
  }

  private void copy(Relation.Change change) {
    spread.writeAll(
        Lists.transform(change.links(), link -> relation().mirror(MIRROR, link, change.asOf())));
  }
}
