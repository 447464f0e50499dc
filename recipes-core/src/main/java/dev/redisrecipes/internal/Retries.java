package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Effect;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Decides, for each way that a try can fail, whether the request is sent again, and where. */
final class Retries {
  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(100);
  private static final String LATE = "LATE ";

  private final Engine engine;
  private final LongConsumer count;
  private final Set<Request> pausing = ConcurrentHashMap.newKeySet();

  Retries(Engine engine) {
    this.engine = engine;
    this.count = engine.settings().meters().counter("retries");
  }

  void couldNotConnect(Request request, Node node, JedisException failure) {
    String advice = Errors.adviceOnConnecting(failure);
    if (advice != null) {
      request.refuse("Cannot connect to " + node + ". " + advice);
    } else {
      elsewhere(request, node, Errors.unreachable(node, failure));
    }
  }

  void lostReply(Request request, Node node, Problem problem) {
    request.endTry(true);
    if (request.effect() == Effect.WRITE) {
      request.fail(
          new UnavailableException(
              request.operation + " got no reply: " + problem.text() + ".", problem.cause()));
    } else {
      elsewhere(request, node, problem);
    }
  }

  void primaryMoved(Request request, Node node) {
    node.inspector.inspectSoon();
    elsewhere(
        request,
        node,
        new Problem(node + " is a replica, and takes no writes; connect to the primary", null));
  }

  void answeredWithError(Request request, Node node, JedisDataException error) {
    String text = Errors.textOf(error);
    Problem problem = new Problem(node + " answered " + text, null);
    request.endTry(Errors.stoppedHalfway(text));
    if (error instanceof JedisRedirectionException redirect) {
      redirect(request, node, redirect, problem);
    } else if (text.startsWith("NOSCRIPT")) {
      request.sendsSource = true;
      engine.route(request, false);
    } else if (text.startsWith(LATE)) {
      late(request, node, Long.parseLong(text.substring(LATE.length())));
    } else if (Errors.isFromReplica(text)) {
      node.endpoint.resolveAgain();
      primaryMoved(request, node);
    } else if (text.startsWith("NOAUTH") && request.retries == 0) {
      node.endpoint.reconnect();
      later(request, problem);
    } else if (Errors.willPass(text)
        || (Errors.stoppedHalfway(text) && request.effect().isRead())) {
      elsewhere(request, node, problem);
    } else {
      String advice = Errors.advice(text);
      if (advice != null) {
        request.refuse(advice);
      } else {
        request.fail(new RecipesException(request.operation + " failed: " + problem.text() + "."));
      }
    }
  }

  /** The first retry goes at once, and the rest after growing pauses. */
  void later(Request request, Problem problem) {
    request.note(problem);
    count.accept(1);
    int earlier = request.retries++;
    if (earlier == 0) {
      engine.route(request, false);
      return;
    }
    long pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE << Math.min(earlier, 10));
    pausing.add(request);
    engine
        .threads()
        .schedule(
            Math.min(
                request.remainingNanos(), ThreadLocalRandom.current().nextLong(pause / 2, pause)),
            () -> resume(request));
    if (engine.isClosed()) {
      resume(request);
    }
  }

  /** Lets the requests whose timer will never fire find out that the engine has closed. */
  void resumeAll() {
    pausing.forEach(this::resume);
  }

  private void resume(Request request) {
    if (pausing.remove(request)) {
      engine.route(request, false);
    }
  }

  private void elsewhere(Request request, Node node, Problem problem) {
    request.askedNode = null;
    node.shun();
    engine.topologySoon();
    later(request, problem);
  }

  private void redirect(
      Request request, Node from, JedisRedirectionException redirect, Problem problem) {
    if (!(engine.topology() instanceof ClusterTopology cluster)) {
      request.refuse(
          from
              + " is a node of a cluster. Use a cluster client, or let the ACL user run CLUSTER"
              + " SLOTS.");
    } else if (redirect instanceof JedisAskDataException) {
      request.askedNode = cluster.redirected(from, redirect.getTargetNode());
      later(request, problem);
    } else {
      cluster.moved(redirect.getSlot(), cluster.redirected(from, redirect.getTargetNode()));
      elsewhere(request, from, problem);
    }
  }

  private void late(Request request, Node node, long serverMillis) {
    node.inspector.clock.observe(serverMillis);
    if (request.effect() == Effect.ONCE && request.wasInDoubt()) {
      request.fail(
          new UnavailableException(
              request.operation + " lost a reply, and then the server's clock passed its deadline.",
              null));
    } else {
      later(request, new Problem("it reached " + node + " after its deadline", null));
    }
  }
}
