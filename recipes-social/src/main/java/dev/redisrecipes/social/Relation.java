package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Pager;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links between subjects in different slots: follows, likes, or the members of rooms. The forward
 * list of a link's near end is the truth, and the reverse list of its far end is a copy.
 *
 * <p>Each change takes a stamp from the near end's partition, and its step says how the links stood
 * as of that stamp. A copy takes only news: a link's score is the stamp at which it began, and a
 * removal is noted for an hour. A step that a sweep finds may be older than that, so it is read
 * anew.
 */
record Relation(Spread spread, String forwardPart, String reversePart) {
  private static final Script LINK = Script.load(Relation.class, "link", Effect.ONCE);
  private static final Script UNLINK = Script.load(Relation.class, "unlink", Effect.ONCE);
  private static final Script REREAD =
      Script.load(Relation.class, "reread-links", Effect.CONFIRMED);
  private static final int LINKS_IN_A_STEP = 64;
  private static final int MOST_IN_A_COMMAND = 1000;

  /** A link, with the stamp since which it exists. That is empty for none, or in a request, any. */
  record Link(String from, String to, String since) {
    Link(String from, String to) {
      this(from, to, "");
    }
  }

  /** A step: how some links of one partition stood as of a stamp. */
  record Change(String settings, String asOf, List<Link> links) {
    static Change of(List<String> step) {
      return new Change(
          step.get(1),
          step.get(2),
          Lists.partition(step.subList(3, step.size()), 3).stream()
              .map(words -> new Link(words.get(0), words.get(1), words.get(2)))
              .toList());
    }
  }

  /** How many links changed, and whether every copy is known to have followed. */
  record Outcome(long changed, boolean copied) {}

  Key forward(String from) {
    return spread.key(forwardPart, from);
  }

  Key reverse(String to) {
    return spread.key(reversePart, to);
  }

  /** Adds or removes distinct links, and hands each change to {@code copy}. */
  Outcome change(boolean adding, List<Link> links, String settings, Consumer<Change> copy) {
    List<Outcome> outcomes =
        Progress.inTurn(
            spread.batches(links, Link::from, LINKS_IN_A_STEP),
            batch -> {
              Key partition = spread.partitionOf(batch.get(0).from());
              Call call = (adding ? LINK : UNLINK).call(partition, Outbox.keyIn(partition));
              batch.forEach(link -> call.key(forward(link.from())));
              call.arg(settings);
              batch.forEach(link -> call.arg(link.from()).arg(link.to()).arg(link.since()));
              Reply reply = spread.write(call);
              return new Outcome(reply.get(1).asLong(), finish(partition, reply.get(0), copy));
            });
    return new Outcome(
        outcomes.stream().mapToLong(Outcome::changed).sum(),
        outcomes.stream().allMatch(Outcome::copied));
  }

  /** Finishes a step that this caller's script has just made, and which needs no second reading. */
  @CanIgnoreReturnValue
  boolean finish(Key partition, Reply step, Consumer<Change> copy) {
    return spread.outbox.finish(
        partition,
        step,
        words -> {
          copy.accept(Change.of(words));
          return Spread.DONE;
        });
  }

  /** The links of an old step, as they stand now. */
  Change reread(List<String> step) {
    Change old = Change.of(step);
    Call call = REREAD.call(spread.partitionOf(old.links().get(0).from()));
    old.links().forEach(link -> call.key(forward(link.from())));
    old.links().forEach(link -> call.arg(link.to()));
    Iterator<String> reply = Bulk.texts(spread.write(call)).iterator();
    String asOf = reply.next();
    List<Link> links = new ArrayList<>();
    old.links().forEach(link -> links.add(new Link(link.from(), link.to(), reply.next())));
    return new Change(old.settings(), asOf, links);
  }

  /** Begins the call of a script that includes {@code mirror}. */
  Call mirror(Script script, Link link, String asOf, Key... moreKeys) {
    Key partition = spread.partitionOf(link.to());
    Call call = script.call(partition, removalsIn(partition), reverse(link.to()));
    Stream.of(moreKeys).forEach(call::key);
    return call.arg(link.from()).arg(link.since()).arg(asOf);
  }

  static Key removalsIn(Key partition) {
    return partition.part("removals");
  }

  /** A page of a forward or reverse list, newest first. */
  Page<String> page(Key list, int limit, @Nullable String cursor) {
    return page(Effect.READ, list, limit, cursor);
  }

  Page<String> page(Effect effect, Key list, int limit, @Nullable String cursor) {
    Pager pager = Pager.descending(list, limit, cursor);
    return pager.pageOf(spread.read(pager.call(effect))).map(Pager.Entry::member);
  }

  long count(Key list) {
    return spread.read(countOf(list)).asLong();
  }

  static Call countOf(Key list) {
    return Call.command(Effect.READ, "ZCARD").key(list);
  }

  boolean exists(String from, String to) {
    return !spread.read(Call.command(Effect.READ, "ZSCORE").key(forward(from)).arg(to)).isNil();
  }

  /** The candidates that are in a list, in their order. */
  Set<String> among(Key list, List<String> candidates) {
    List<Call> calls = new ArrayList<>();
    for (List<String> some : Lists.partition(candidates, MOST_IN_A_COMMAND)) {
      Call call = Call.command(Effect.READ, "ZMSCORE").key(list);
      some.forEach(call::arg);
      calls.add(call);
    }
    Iterator<String> candidate = candidates.iterator();
    Set<String> found = new LinkedHashSet<>();
    for (Reply scores : spread.readAll(calls)) {
      for (Reply score : scores.items()) {
        String name = candidate.next();
        if (!score.isNil()) {
          found.add(name);
        }
      }
    }
    return found;
  }

  /** A page of the members of one list that are in another too. It walks the first. */
  Page<String> inBoth(Key walked, Key other, int limit, @Nullable String cursor) {
    Cursors.pageSize(limit);
    List<Pager.Entry> found = new ArrayList<>();
    while (true) {
      Pager pager = Pager.descending(walked, Math.min(100 + 4 * limit, MOST_IN_A_COMMAND), cursor);
      Page<Pager.Entry> page = pager.pageOf(spread.read(pager.call(Effect.READ)));
      Set<String> shared = among(other, page.map(Pager.Entry::member).items());
      page.items().stream().filter(entry -> shared.contains(entry.member())).forEach(found::add);
      if (found.size() > limit) {
        return new Page<>(
                found.subList(0, limit), Optional.of(pager.cursorAfter(found.get(limit - 1))))
            .map(Pager.Entry::member);
      }
      if (page.next().isEmpty()) {
        return new Page<>(found, Optional.empty()).map(Pager.Entry::member);
      }
      cursor = page.next().get();
    }
  }
}
