package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redisrecipes.embedded.commands.Commands;
import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Settings;
import dev.redisrecipes.embedded.lua.Lua;
import dev.redisrecipes.embedded.scripting.Functions;
import dev.redisrecipes.embedded.scripting.Scripts;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The one thread that owns the sockets and the engine. Other threads hand it tasks. */
final class EventLoop implements Runnable, Engine.Network {
  private static final long TASK_LIMIT_MILLIS = 30_000;

  /** Work for the loop's thread. */
  interface Task {
    void run() throws IOException;
  }

  private final Selector selector;
  private final Port port;
  private final Engine engine;
  private final Thread thread;
  private final Queue<FutureTask<?>> tasks = new ConcurrentLinkedQueue<>();
  private final Queue<Connection> attention = new ArrayDeque<>();
  private final List<Connection> held = new ArrayList<>();
  private final List<Fault> replyFaults = new ArrayList<>();
  private long lastClientId;

  /** The port of the settings may be 0, for a free one. */
  EventLoop(InetAddress address, Settings wanted) throws IOException {
    selector = Selector.open();
    try {
      port = new Port(new InetSocketAddress(address, wanted.port()), selector);
    } catch (IOException e) {
      selector.close();
      throw e;
    }
    engine = new Engine(wanted.onPort(port.number()), Commands.TABLE, this);
    thread = new Thread(null, this, "embedded-redis-" + port.number(), Lua.STACK_BYTES);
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
            Scripts.flush(engine);
          }
          if (fault instanceof Fault.Restart restart && !restart.keepsData()) {
            engine.flushAll();
            Functions.flush(engine);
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

  @Override
  public void shutDown() {
    thread.interrupt();
  }

  void awaitEnd() throws InterruptedException {
    thread.join();
  }

  void stop() {
    shutDown();
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(TASK_LIMIT_MILLIS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void attendTo(Connection connection) {
    if (!connection.awaitsAttention) {
      connection.awaitsAttention = true;
      attention.add(connection);
    }
  }

  /**
   * Looks at the connection again in the next turn, which comes by the time that it is held until.
   */
  void hold(Connection connection) {
    if (!held.contains(connection)) {
      held.add(connection);
    }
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

  @Override
  public void run() {
    try (selector) {
      while (!Thread.currentThread().isInterrupted()) {
        turn();
      }
    } catch (IOException e) {
      log(System.Logger.Level.ERROR, "The server stopped", e);
    } finally {
      port.close();
      closeConnections();
    }
  }

  @Override
  public void serveWhileBusy() {
    try {
      selector.selectNow();
      serveReady();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
      future.get(TASK_LIMIT_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the server", e);
    } catch (ExecutionException | TimeoutException e) {
      throw new IllegalStateException("The server could not do it", e);
    }
  }

  private void turn() throws IOException {
    for (FutureTask<?> task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
    long due = engine.tick();
    for (Connection connection : held) {
      attendTo(connection);
    }
    held.clear();
    serveAttended();
    for (Connection connection : held) {
      due =
          connection.heldUntilMillis() > engine.clock.millis()
              ? Math.min(due, connection.heldUntilMillis())
              : due;
    }
    selector.select(
        Math.max(
            1,
            Math.min(
                Math.min(due, engine.tick()) - engine.clock.millis(),
                attention.isEmpty() ? 60_000 : 1)));
    serveReady();
  }

  private void serveReady() {
    for (SelectionKey key : selector.selectedKeys()) {
      if (key.attachment() instanceof Connection connection) {
        connection.onReady();
      } else {
        accept();
      }
    }
    selector.selectedKeys().clear();
    serveAttended();
  }

  private void serveAttended() {
    for (Connection next = attention.poll(); next != null; next = attention.poll()) {
      // What a connection queues for itself is sent as it proceeds.
      next.proceed();
      next.awaitsAttention = false;
    }
  }

  private void accept() {
    SocketChannel channel = null;
    try {
      channel = port.accept();
      if (channel != null) {
        engine.tick();
        engine.clients.add(new Connection(++lastClientId, this, engine, channel, selector));
        engine.statistics.connections++;
      }
    } catch (IOException e) {
      if (channel != null) {
        closeQuietly(channel);
      }
      log(System.Logger.Level.DEBUG, "Could not accept a connection", e);
    }
  }

  private void closeConnections() {
    for (Client client : List.copyOf(engine.clients)) {
      ((Connection) client).close();
    }
  }

  static void closeQuietly(Closeable channel) {
    try {
      channel.close();
    } catch (IOException e) {
      log(System.Logger.Level.DEBUG, "Could not close a socket", e);
    }
  }

  /** The logger is fetched when needed, since setting up logging would slow every start. */
  static void log(System.Logger.Level level, String message, @Nullable Throwable cause) {
    System.getLogger(EmbeddedRedis.class.getName()).log(level, message, cause);
  }
}
