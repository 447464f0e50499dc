package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.exceptions.JedisException;

/**
 * The one subscription of a client. It is pinged, and made again when it falls silent or its server
 * goes.
 */
public final class Subscriber {
  private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
  private static final long PING_INTERVAL = SECONDS.toNanos(1);
  private static final long SILENCE_LIMIT = SECONDS.toNanos(4);
  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(1);
  private static final long PAUSE_WHEN_FORBIDDEN = SECONDS.toNanos(30);

  private final Engine engine;
  private final String channel;
  private final Consumer<String> onMessage;
  private final Runnable onSubscribed;
  private final AtomicBoolean started = new AtomicBoolean();
  private long pause = FIRST_PAUSE;

  public Subscriber(
      Engine engine, String channel, Consumer<String> onMessage, Runnable onSubscribed) {
    this.engine = engine;
    this.channel = channel;
    this.onMessage = onMessage;
    this.onSubscribed = onSubscribed;
  }

  public void start() {
    if (!started.get() && started.compareAndSet(false, true)) {
      engine.threads().work(this::subscribe);
    }
  }

  private void subscribe() {
    try {
      List<Node> primaries = engine.topology().primaries();
      if (!primaries.isEmpty()) {
        listenAt(primaries.get(ThreadLocalRandom.current().nextInt(primaries.size())));
      }
    } catch (JedisException e) {
      LOG.debug("Lost the subscription: {}", Errors.unreachable("Redis", e).text());
    } finally {
      long delay = pause;
      pause = Math.max(pause, Math.min(LONGEST_PAUSE, 2 * pause));
      engine.threads().schedule(delay, () -> engine.threads().work(this::subscribe));
    }
  }

  private void listenAt(Node node) {
    int moves = node.endpoint.moves();
    Link link = node.endpoint.take();
    try {
      link.send(List.of(Words.of("SUBSCRIBE", channel)), SILENCE_LIMIT);
      Answer answer = new Answer(link.read());
      if (answer.isForbidden()) {
        if (pause != PAUSE_WHEN_FORBIDDEN) {
          LOG.warn(
              "Cannot subscribe to {}, so waiters wake up to a second late: {}",
              channel,
              answer.error());
        }
        pause = PAUSE_WHEN_FORBIDDEN;
      }
      if (answer.isError()) {
        return;
      }
      pause = FIRST_PAUSE;
      pingLater(
          link,
          () -> node.endpoint.moves() == moves && engine.topology().primaries().contains(node));
      Threads.logFailure(onSubscribed);
      while (!link.isBroken()) {
        List<Answer> push = new Answer(link.read()).items();
        if (push.size() == 3 && push.get(0).text().equals("message")) {
          Threads.logFailure(() -> onMessage.accept(push.get(2).text()));
        }
      }
    } finally {
      link.cut();
      node.endpoint.discard(link);
    }
  }

  private void pingLater(Link link, BooleanSupplier stillRightServer) {
    engine
        .threads()
        .schedule(
            PING_INTERVAL,
            () ->
                engine
                    .threads()
                    .work(
                        () -> {
                          try {
                            if (!stillRightServer.getAsBoolean()) {
                              link.cut();
                            }
                            link.send(List.of(Words.of("PING")), SILENCE_LIMIT);
                            pingLater(link, stillRightServer);
                          } catch (JedisException e) {
                            LOG.trace("Stopped pinging a closed subscription", e);
                          }
                        }));
  }
}
