package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.internal.Engine;
import dev.redisrecipes.internal.Subscriber;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hints from scripts to this client, all on one subscription. A script sends one with {@code
 * core/wake}. A hint can be lost, so a waiting recipe also asks Redis once a second.
 */
public final class Wakeups {
  /** Something that waits. Its methods run on I/O threads, and must not block. */
  public interface Listener {
    void onHint(String hint);

    /** Asks Redis now, because hints may have been lost or the server's clock has moved. */
    CompletableFuture<?> recheck();
  }

  private static final Logger LOG = LoggerFactory.getLogger(Wakeups.class);

  private final Engine engine;
  private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
  private final Subscriber subscriber;

  Wakeups(Engine engine) {
    this.engine = engine;
    this.subscriber = new Subscriber(engine);
    subscriber.add(
        new Subscriber.Name(engine.settings().namespace() + ":wake:" + engine.clientId(), false),
        new Hints());
  }

  /** Takes the hints sent to a route, which is a word with no space in it. */
  public void listen(String route, Listener listener) {
    checkState(listeners.putIfAbsent(route, listener) == null, "The route %s is taken", route);
  }

  public void stopListening(String route) {
    listeners.remove(route);
  }

  /** Call this before a wait. The first call subscribes, and rechecks all listeners once it has. */
  public void expectHints() {
    subscriber.start();
  }

  /** Listens to a named channel on the same subscription. Running the result stops that. */
  public Runnable subscribe(Key channel, ChannelListener listener) {
    return subscribe(new Subscriber.Name(channel.toString(), false), listener);
  }

  /**
   * As {@link #subscribe}, for the channels that match a key in whose name {@code *} is any text.
   */
  public Runnable subscribeToPattern(Key pattern, ChannelListener listener) {
    String text = pattern.toString();
    int name = text.indexOf('{');
    String glob =
        text.substring(0, name).replaceAll("[\\\\*?\\[\\]]", "\\\\$0")
            + text.substring(name).replaceAll("[\\\\?\\[\\]]", "\\\\$0");
    return subscribe(new Subscriber.Name(glob, true), listener);
  }

  private Runnable subscribe(Subscriber.Name name, ChannelListener listener) {
    subscriber.add(name, listener);
    subscriber.start();
    return () -> subscriber.remove(name, listener);
  }

  void recheckAndWait() {
    Futures.awaitEnd(recheck(), engine.settings().timeLimit());
  }

  private CompletableFuture<?> recheck() {
    return CompletableFuture.allOf(
        listeners.values().stream().map(Listener::recheck).toArray(CompletableFuture<?>[]::new));
  }

  private final class Hints implements ChannelListener {
    private volatile boolean warned;

    @Override
    public void onSubscribed() {
      var unused = recheck();
    }

    @Override
    public void onRefused(String error) {
      if (!warned) {
        LOG.warn("Cannot subscribe to wake-ups, so waiters wake up to a second late: {}", error);
      }
      warned = true;
    }

    @Override
    public void onMessage(String channel, byte[] bytes) {
      String message = new String(bytes, UTF_8);
      int space = message.indexOf(' ');
      Listener listener = space < 0 ? null : listeners.get(message.substring(0, space));
      if (listener != null) {
        listener.onHint(message.substring(space + 1));
      }
    }
  }
}
