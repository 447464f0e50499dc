package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redisrecipes.embedded.commands.Commands;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Settings;
import dev.redisrecipes.embedded.lua.Lua;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The one thread that owns the sockets and the engine. Other threads hand it tasks. */
final class EventLoop {
  private static final System.Logger LOG = System.getLogger(EventLoop.class.getName());
  private static final Duration TASK_LIMIT = Duration.ofSeconds(30);

  /** Work for the loop's thread. */
  interface Task {
    void run() throws IOException;
  }

  private final Selector selector;
  private final Port port;
  private final Engine engine;
  private final Thread thread;
  private final Queue<FutureTask<?>> tasks = new ConcurrentLinkedQueue<>();
  private final Set<Connection> attention = new LinkedHashSet<>();
  private final Set<Connection> held = new HashSet<>();
  private final List<Fault> replyFaults = new ArrayList<>();
  private long lastClientId;

  EventLoop(InetSocketAddress address, IntFunction<Settings> settingsForPort) throws IOException {
    selector = Selector.open();
    try {
      port = new Port(address, selector);
    } catch (IOException e) {
      selector.close();
      throw e;
    }
    engine = new Engine(settingsForPort.apply(port.number()));
    Commands.addAll(engine.commands);
    thread = new Thread(null, this::run, "embedded-redis-" + port.number(), Lua.STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }

  Settings settings() {
    return engine.settings;
  }

  void advanceClock(Duration by) {
    await(
        () -> {
          engine.clock.advance(by);
          engine.tick();
        });
  }

  void flushAll() {
    await(engine::flushAll);
  }

  void inject(Fault fault) {
    await(
        () -> {
          if (fault instanceof Fault.DropReply || fault instanceof Fault.DelayReply) {
            replyFaults.add(fault);
          }
          if (fault instanceof Fault.RefuseConnections) {
            port.setOpen(false);
          }
          if (fault instanceof Fault.CutConnections || fault instanceof Fault.Restart) {
            closeConnections();
          }
          if (fault instanceof Fault.FlushScripts || fault instanceof Fault.Restart) {
            engine.runUnasked("SCRIPT", "FLUSH");
          }
          if (fault instanceof Fault.Restart restart && !restart.keepsData()) {
            engine.flushAll();
          }
        });
  }

  void heal() {
    await(
        () -> {
          replyFaults.clear();
          port.setOpen(true);
        });
  }

  void stop() {
    thread.interrupt();
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(TASK_LIMIT.toMillis());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void attendTo(Connection connection) {
    attention.add(connection);
  }

  void hold(Connection connection) {
    held.add(connection);
  }

  @Nullable Fault takeFaultFor(List<String> words) {
    for (int i = 0; i < replyFaults.size(); i++) {
      Fault fault = replyFaults.get(i);
      List<String> texts =
          words.stream().map(word -> new String(word.getBytes(ISO_8859_1), UTF_8)).toList();
      if ((fault instanceof Fault.DropReply drop && drop.request().test(texts))
          || (fault instanceof Fault.DelayReply delay && delay.request().test(texts))) {
        return replyFaults.remove(i);
      }
    }
    return null;
  }

  private void await(Task task) {
    if (!thread.isAlive()) {
      throw new IllegalStateException("The server is closed");
    }
    FutureTask<Boolean> future =
        new FutureTask<>(
            () -> {
              task.run();
              return true;
            });
    tasks.add(future);
    selector.wakeup();
    try {
      future.get(TASK_LIMIT.toMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the server", e);
    } catch (ExecutionException | TimeoutException e) {
      throw new IllegalStateException("The server could not do it", e);
    }
  }

  private void run() {
    try (selector) {
      while (!Thread.currentThread().isInterrupted()) {
        turn();
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.ERROR, "The server stopped", e);
    } finally {
      port.close();
      closeConnections();
    }
  }

  private void turn() throws IOException {
    for (FutureTask<?> task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
    long due = Math.min(engine.tick(), releaseHeld());
    if (attention.isEmpty()) {
      selector.select(Math.max(1, Math.min(due - engine.clock.millis(), 60_000)));
    } else {
      selector.selectNow();
    }
    for (SelectionKey key : selector.selectedKeys()) {
      if (key.attachment() instanceof Connection connection) {
        connection.onReady();
      } else {
        accept();
      }
    }
    selector.selectedKeys().clear();
    while (!attention.isEmpty()) {
      Connection next = attention.iterator().next();
      next.proceed();
      attention.remove(next);
    }
  }

  /** Lets delayed replies go once their time has come, and returns when the next one's will. */
  private long releaseHeld() {
    held.stream()
        .filter(connection -> connection.heldUntilMillis() <= engine.clock.millis())
        .forEach(attention::add);
    held.removeAll(attention);
    return held.stream().mapToLong(Connection::heldUntilMillis).min().orElse(Long.MAX_VALUE);
  }

  private void accept() {
    SocketChannel channel = null;
    try {
      channel = port.accept();
      if (channel != null) {
        engine.clients.add(new Connection(++lastClientId, this, engine, channel, selector));
      }
    } catch (IOException e) {
      if (channel != null) {
        closeQuietly(channel);
      }
      LOG.log(System.Logger.Level.DEBUG, "Could not accept a connection", e);
    }
  }

  private void closeConnections() {
    List.copyOf(engine.clients).forEach(client -> ((Connection) client).close());
  }

  static void closeQuietly(Closeable channel) {
    try {
      channel.close();
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "Could not close a socket", e);
    }
  }
}
