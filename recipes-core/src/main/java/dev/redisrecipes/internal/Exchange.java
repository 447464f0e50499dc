package dev.redisrecipes.internal;

import dev.redisrecipes.Durability;
import dev.redisrecipes.spi.Effect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One pipeline to one server, with its confirmation. Every request leaves it ended or rescheduled.
 */
final class Exchange {
  private static final List<byte[]> ASKING = Words.of("ASKING");

  private final Engine engine;
  private final Retries retries;
  private final Node node;
  private final Durability durability;
  private final boolean mayConfirm;
  private final Deque<Request> unanswered = new ArrayDeque<>();
  private final List<Answered> unconfirmed = new ArrayList<>();

  private record Answered(Request request, @Nullable Object reply) {}

  Exchange(Engine engine, Node node, boolean mayConfirm) {
    this.engine = engine;
    this.retries = engine.retries();
    this.node = node;
    this.durability = engine.settings().durability();
    this.mayConfirm = mayConfirm;
  }

  void run(List<Request> batch) {
    Standing standing;
    Link link;
    try {
      standing = node.inspector.standing();
      link = takeLink();
    } catch (JedisException e) {
      batch.forEach(request -> retries.couldNotConnect(request, node, e));
      return;
    }
    try {
      exchange(batch, standing, link);
    } catch (RuntimeException e) {
      link.cut();
      // Handed back first, so that no retry takes an idle link that broke with this one.
      node.endpoint.give(link);
      Problem problem =
          Errors.unreachable(
              node, e instanceof JedisException jedis ? jedis : new JedisException(e));
      unconfirmed.forEach(answered -> unanswered.add(answered.request()));
      unanswered.forEach(request -> retries.lostReply(request, node, problem));
      return;
    }
    node.endpoint.give(link);
  }

  private Link takeLink() {
    Link link = node.endpoint.take();
    try {
      node.inspector.meet(link);
      return link;
    } catch (JedisException e) {
      link.cut();
      node.endpoint.give(link);
      throw e;
    }
  }

  private void exchange(List<Request> batch, Standing standing, Link link) {
    List<List<byte[]>> commands = new ArrayList<>(batch.size() + 2);
    long patience = 0;
    for (Request request : batch) {
      List<byte[]> words =
          admits(request, standing) ? request.beginTry(node.inspector.clock) : null;
      if (words != null) {
        if (request.askedNode != null) {
          commands.add(ASKING);
        }
        commands.add(words);
        unanswered.add(request);
        patience = Math.max(patience, request.patienceNanos());
      }
    }
    if (commands.isEmpty()) {
      return;
    }
    Confirmation confirmation =
        mayConfirm && standing.confirms(durability)
            ? new Confirmation(node.inspector, durability, standing)
            : null;
    if (confirmation != null) {
      commands.addAll(confirmation.commands());
      patience += Confirmation.SLICE.toNanos();
    }
    engine.sendingPipelineOf(unanswered.size());
    link.send(commands, patience);
    readReplies(link, confirmation != null);
    if (confirmation != null) {
      confirm(confirmation, link, patience);
    }
  }

  /** Returns false after it has ended or rescheduled the request. */
  private boolean admits(Request request, Standing standing) {
    if (request.isOver()) {
      return false;
    }
    boolean vital = request.effect().isVital();
    String refusal = refusal(request, standing);
    String hold = vital ? standing.holdsVitalWrites(durability) : "";
    if (!refusal.isEmpty()) {
      request.refuse(refusal);
    } else if (node.inspector.hasRestarted()) {
      node.inspector.inspectSoon();
      engine.topologySoon();
      retries.later(
          request,
          new Problem(node + " has restarted, and is not yet sure to be the primary", null));
    } else if (!standing.primary() && request.effect() != Effect.READ) {
      retries.primaryMoved(request, node);
    } else if (!hold.isEmpty()) {
      node.inspector.inspectSoon();
      retries.later(request, new Problem(node + " takes no vital write: " + hold, null));
    } else if (vital && !mayConfirm && standing.confirms(durability)) {
      node.submit(List.of(request), false);
    } else {
      return true;
    }
    return false;
  }

  private String refusal(Request request, Standing standing) {
    if (!standing.eviction().isEmpty()
        && !request.operation.toleratesEviction()
        && !engine.settings().allowsEviction()) {
      return node
          + " has the maxmemory-policy "
          + standing.eviction()
          + ", which may evict a held lock or a job. Choose noeviction or a volatile policy, or"
          + " accept that with Recipes.builder().allowEviction().";
    }
    if (request.effect().isVital()
        && !standing.canConfirm()
        && !durability.equals(Durability.automatic())
        && !durability.equals(Durability.none())) {
      return durability
          + (durability.needsFsync()
              ? " needs WAITAOF (Redis 7.2) and appendonly yes"
              : " needs WAIT")
          + ", which "
          + node
          + " does not offer.";
    }
    return standing.unfit();
  }

  private void readReplies(Link link, boolean awaitsConfirmation) {
    for (Request request = unanswered.peek(); request != null; request = unanswered.peek()) {
      if (request.askedNode != null) {
        link.read();
      }
      Object reply = link.read();
      unanswered.remove();
      request.askedNode = null;
      if (reply instanceof JedisDataException error) {
        retries.answeredWithError(request, node, error);
      } else if (awaitsConfirmation) {
        unconfirmed.add(new Answered(request, reply));
      } else {
        request.succeed(reply);
      }
    }
  }

  private void confirm(Confirmation confirmation, Link link, long patience) {
    Confirmation.Verdict verdict = confirmation.read(link);
    while (verdict != Confirmation.Verdict.CONFIRMED) {
      node.inspector.inspectSoon();
      Problem problem =
          new Problem(
              node + " applied it, but no replica or disk confirmed it as " + durability + " asks",
              null);
      unconfirmed.forEach(answered -> answered.request().note(problem));
      unconfirmed.removeIf(answered -> answered.request().isOver());
      if (verdict == Confirmation.Verdict.VOID
          || unconfirmed.isEmpty()
          || Thread.currentThread().isInterrupted()) {
        unconfirmed.forEach(answered -> retries.lostReply(answered.request(), node, problem));
        return;
      }
      link.send(confirmation.commands(), patience);
      verdict = confirmation.read(link);
    }
    unconfirmed.forEach(answered -> answered.request().succeed(answered.reply()));
  }
}
