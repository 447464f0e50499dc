package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.spi.ChannelListener;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.exceptions.JedisException;

/**
 * The one subscription of a client, for all its channels and patterns. It is pinged, and made again
 * when it falls silent or its server goes.
 */
public final class Subscriber {
  private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
  private static final long PING_INTERVAL = SECONDS.toNanos(1);
  private static final long SILENCE_LIMIT = SECONDS.toNanos(4);
  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(1);
  private static final long PAUSE_WHEN_FORBIDDEN = SECONDS.toNanos(30);

  /** A channel, or a glob of channels. */
  public record Name(String text, boolean isPattern) {
    List<byte[]> command(String verb) {
      return Words.of((isPattern ? "P" : "") + verb, text);
    }
  }

  private final Engine engine;
  private final Map<Name, Set<ChannelListener>> listeners = new ConcurrentHashMap<>();
  private final AtomicBoolean started = new AtomicBoolean();

  /** Keeps commands in the order of the changes to the listeners. */
  private final ReentrantLock sending = new ReentrantLock();

  private @Nullable Conversation current;
  private long pause = FIRST_PAUSE;

  /**
   * Tried first, since another node of a cluster may be behind, and repeat what this one delivered.
   */
  private @Nullable Node lastServed;

  public Subscriber(Engine engine) {
    this.engine = engine;
  }

  public void start() {
    if (!started.get() && started.compareAndSet(false, true)) {
      engine.threads().work(this::connect);
    }
  }

  public void add(Name name, ChannelListener listener) {
    inOrder(
        () -> {
          listeners.computeIfAbsent(name, ignored -> ConcurrentHashMap.newKeySet()).add(listener);
          if (current != null) {
            current.subscribe(name, List.of(listener));
          }
        });
  }

  public void remove(Name name, ChannelListener listener) {
    inOrder(
        () -> {
          Set<ChannelListener> all = listeners.get(name);
          if (all != null && all.remove(listener) && all.isEmpty()) {
            listeners.remove(name);
            if (current != null) {
              current.send(name.command("UNSUBSCRIBE"), answer -> {});
            }
          }
        });
  }

  private void connect() {
    try {
      List<Node> primaries = engine.topology().primaries();
      if (!primaries.isEmpty()) {
        Node node =
            lastServed != null && primaries.contains(lastServed)
                ? lastServed
                : primaries.get(ThreadLocalRandom.current().nextInt(primaries.size()));
        lastServed = null;
        listenAt(node);
      }
    } catch (JedisException e) {
      LOG.debug("Lost the subscription: {}", Errors.unreachable("Redis", e).text());
    } finally {
      later(pause, this::connect);
      pause = Math.min(LONGEST_PAUSE, 2 * pause);
    }
  }

  private void listenAt(Node node) {
    int moves = node.endpoint.moves();
    Link link = node.endpoint.take();
    Conversation conversation = new Conversation(link);
    try {
      inOrder(
          () -> {
            current = conversation;
            listeners.forEach((name, all) -> conversation.subscribe(name, List.copyOf(all)));
          });
      conversation.pingLater(
          () -> node.endpoint.moves() == moves && engine.topology().primaries().contains(node));
      while (!link.isBroken()) {
        conversation.take(new Answer(link.read()));
        lastServed = node;
      }
    } finally {
      link.cut();
      inOrder(() -> current = null);
      node.endpoint.discard(link);
    }
  }

  private void inOrder(Runnable action) {
    sending.lock();
    try {
      action.run();
    } finally {
      sending.unlock();
    }
  }

  private void later(long delayNanos, Runnable task) {
    engine.threads().schedule(delayNanos, () -> engine.threads().work(task));
  }

  private Set<ChannelListener> listenersOf(Name name) {
    return listeners.getOrDefault(name, Set.of());
  }

  /** One connection. Whatever comes that is not a message answers the oldest command. */
  private final class Conversation {
    private final Link link;
    private final Queue<Consumer<Answer>> unanswered = new ConcurrentLinkedQueue<>();

    Conversation(Link link) {
      this.link = link;
    }

    void subscribe(Name name, List<ChannelListener> asking) {
      send(
          name.command("SUBSCRIBE"),
          answer -> {
            if (!answer.isError()) {
              pause = FIRST_PAUSE;
              asking.forEach(listener -> Threads.logFailure(listener::onSubscribed));
            } else if (answer.isForbidden()) {
              asking.forEach(
                  listener -> Threads.logFailure(() -> listener.onRefused(answer.error())));
              later(PAUSE_WHEN_FORBIDDEN, () -> inOrder(() -> askAgain(name, asking)));
            } else {
              link.cut();
            }
          });
    }

    void send(List<byte[]> command, Consumer<Answer> onAnswer) {
      if (link.isBroken()) {
        return;
      }
      unanswered.add(onAnswer);
      try {
        link.send(List.of(command), SILENCE_LIMIT);
      } catch (JedisException e) {
        LOG.trace("The subscription will be made again", e);
      }
    }

    void pingLater(BooleanSupplier stillRightServer) {
      later(
          PING_INTERVAL,
          () -> {
            if (!stillRightServer.getAsBoolean()) {
              link.cut();
            }
            if (!link.isBroken()) {
              inOrder(() -> send(Words.of("PING"), answer -> {}));
              pingLater(stillRightServer);
            }
          });
    }

    void take(Answer answer) {
      List<Answer> push = answer.items();
      String kind = push.isEmpty() ? "" : push.get(0).text();
      if ((kind.equals("message") || kind.equals("pmessage"))
          && push.get(push.size() - 1).raw() instanceof byte[] message) {
        String channel = push.get(push.size() - 2).text();
        for (ChannelListener listener :
            listenersOf(new Name(push.get(1).text(), kind.equals("pmessage")))) {
          Threads.logFailure(() -> listener.onMessage(channel, message));
        }
      } else if (!unanswered.isEmpty()) {
        unanswered.remove().accept(answer);
      }
    }

    private void askAgain(Name name, List<ChannelListener> refused) {
      List<ChannelListener> left = refused.stream().filter(listenersOf(name)::contains).toList();
      if (!left.isEmpty()) {
        subscribe(name, left);
      }
    }
  }
}
