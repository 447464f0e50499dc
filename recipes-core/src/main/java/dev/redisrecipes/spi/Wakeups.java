package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.internal.Engine;
import dev.redisrecipes.internal.Subscriber;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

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

  private final Engine engine;
  private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
  private final Subscriber subscriber;

  Wakeups(Engine engine) {
    this.engine = engine;
    this.subscriber =
        new Subscriber(
            engine,
            engine.settings().namespace() + ":wake:" + engine.clientId(),
            this::deliver,
            this::recheckAndForget);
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

  void recheckAndWait() {
    Futures.awaitEnd(recheck(), engine.settings().timeLimit());
  }

  private void recheckAndForget() {
    var unused = recheck();
  }

  private CompletableFuture<?> recheck() {
    return CompletableFuture.allOf(
        listeners.values().stream().map(Listener::recheck).toArray(CompletableFuture<?>[]::new));
  }

  private void deliver(String message) {
    int space = message.indexOf(' ');
    Listener listener = space < 0 ? null : listeners.get(message.substring(0, space));
    if (listener != null) {
      listener.onHint(message.substring(space + 1));
    }
  }
}
