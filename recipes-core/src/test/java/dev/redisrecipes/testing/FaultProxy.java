package dev.redisrecipes.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Stands between one client and one server of any kind, and makes the network misbehave. Triggers
 * match text in a request, such as a key or {@code EVALSHA}.
 */
public final class FaultProxy implements AutoCloseable {
  private enum Action {
    DROP_REPLY,
    HOLD_REPLY,
    HOLD_REQUEST
  }

  /** An armed fault. */
  public static final class Trap {
    private final Action action;
    private final String trigger;
    private final CountDownLatch sprung = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch answered = new CountDownLatch(1);

    private Trap(Action action, String trigger) {
      this.action = action;
      this.trigger = trigger;
    }

    public boolean hasSprung() {
      return sprung.getCount() == 0;
    }

    public void awaitSprung() {
      awaitLatch(sprung);
    }

    /** Lets what was held go on, and returns once the server has answered the request. */
    public void release() {
      released.countDown();
      awaitLatch(answered);
    }

    private static void awaitLatch(CountDownLatch latch) {
      assertThat(Uninterruptibles.awaitUninterruptibly(latch, ofSeconds(20)))
          .as("the trap was reached")
          .isTrue();
    }
  }

  private final URI target;
  private final ServerSocket listener;
  private final Set<Pipe> pipes = ConcurrentHashMap.newKeySet();
  private final Queue<Trap> traps = new ConcurrentLinkedQueue<>();
  private final List<Trap> everArmed = new CopyOnWriteArrayList<>();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private volatile int targetPort;
  private volatile boolean recording;
  private volatile boolean blocked;
  private volatile boolean blocksSubscribers;
  private volatile BooleanSupplier dropsReply = () -> false;

  public FaultProxy(URI target) {
    this.target = target;
    this.targetPort = target.getPort();
    try {
      listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    daemon(this::acceptAll);
  }

  public URI uri() {
    String login = target.getRawUserInfo() == null ? "" : target.getRawUserInfo() + "@";
    return URI.create(
        "redis://" + login + "127.0.0.1:" + listener.getLocalPort() + target.getRawPath());
  }

  /** The server runs the next such request, and the connection is cut in place of its reply. */
  @CanIgnoreReturnValue
  public Trap dropReplyTo(String trigger) {
    return arm(Action.DROP_REPLY, trigger);
  }

  /** The reply to the next such request waits for {@link Trap#release}. */
  public Trap holdReplyTo(String trigger) {
    return arm(Action.HOLD_REPLY, trigger);
  }

  /**
   * The client loses its connection, and its request reaches the server only at {@link
   * Trap#release}.
   */
  public Trap strand(String trigger) {
    return arm(Action.HOLD_REQUEST, trigger);
  }

  /** Drops this share of the replies to scripts from now on. */
  public void dropRepliesAtRandom(long seed, double share) {
    Random random = new Random(seed);
    dropsReply = () -> random.nextDouble() < share;
  }

  public void cutConnections() {
    pipes.forEach(Pipe::close);
  }

  /** Cuts every connection, and each new one until {@link #heal}. */
  public void block() {
    blocked = true;
    cutConnections();
  }

  /** As {@link #block}, for subscriptions alone. */
  public void blockSubscribers() {
    blocksSubscribers = true;
    pipes.stream().filter(pipe -> pipe.subscribed).forEach(Pipe::close);
  }

  /**
   * The open connections stay open and carry nothing more, as behind a firewall that forgot them.
   */
  public void silenceConnections() {
    pipes.forEach(pipe -> pipe.silent = true);
  }

  public void heal() {
    blocked = false;
    blocksSubscribers = false;
    dropsReply = () -> false;
  }

  /** Sends new connections to another local port, as a change in DNS would. */
  public void pointAt(int port) {
    targetPort = port;
  }

  public int connections() {
    return pipes.size();
  }

  public boolean hasSubscriber() {
    return pipes.stream().anyMatch(pipe -> pipe.subscribed && !pipe.silent);
  }

  /** Starts the record that {@link #countSent} reads. */
  public void record() {
    requests.clear();
    recording = true;
  }

  public int countSent(String text) {
    return String.join("", requests).split(Pattern.quote(text), -1).length - 1;
  }

  @Override
  public void close() {
    blocked = true;
    closeQuietly(listener);
    cutConnections();
    everArmed.forEach(trap -> trap.released.countDown());
  }

  private Trap arm(Action action, String trigger) {
    Trap trap = new Trap(action, trigger);
    everArmed.add(trap);
    traps.add(trap);
    return trap;
  }

  private void acceptAll() throws IOException {
    while (!listener.isClosed()) {
      Pipe pipe = new Pipe(listener.accept());
      pipes.add(pipe);
      daemon(pipe::run);
    }
  }

  private final class Pipe {
    final Socket client;
    final Socket server = new Socket();
    volatile boolean subscribed;
    volatile boolean silent;
    volatile boolean askedForSlots;
    volatile Trap pending;

    Pipe(Socket client) {
      this.client = client;
    }

    void run() throws IOException {
      try {
        if (blocked) {
          return;
        }
        server.connect(
            new InetSocketAddress(InetAddress.getAllByName(target.getHost())[0], targetPort));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
        daemon(() -> pump(server, this::onReply));
        pump(client, this::onRequest);
      } finally {
        close();
      }
    }

    void pump(Socket from, Handler handler) throws IOException {
      byte[] buffer = new byte[64 << 10];
      try {
        for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
          if (!silent) {
            handler.handle(new String(buffer, 0, count, ISO_8859_1));
          }
        }
      } finally {
        close();
      }
    }

    void onRequest(String bytes) throws IOException {
      if (recording) {
        requests.add(bytes);
      }
      subscribed |= bytes.contains("SUBSCRIBE\r\n");
      askedForSlots |= bytes.contains("\r\nSLOTS\r\n");
      if (subscribed && blocksSubscribers) {
        throw new IOException("Subscribers are blocked");
      }
      Trap trap =
          traps.stream()
              .filter(each -> bytes.contains(each.trigger))
              .findFirst()
              .filter(traps::remove)
              .orElse(null);
      if (trap == null && bytes.contains("EVALSHA") && dropsReply.getAsBoolean()) {
        trap = new Trap(Action.DROP_REPLY, "");
      }
      if (trap != null) {
        pending = trap;
      }
      boolean strands = trap != null && trap.action == Action.HOLD_REQUEST;
      if (strands) {
        pipes.remove(this);
        client.close();
        trap.sprung.countDown();
        Uninterruptibles.awaitUninterruptibly(trap.released);
      }
      server.getOutputStream().write(bytes.getBytes(ISO_8859_1));
      if (strands) {
        Trap.awaitLatch(trap.answered);
      }
    }

    void onReply(String bytes) throws IOException {
      Trap trap = pending;
      pending = null;
      if (trap != null && trap.action != Action.HOLD_REQUEST && bytes.startsWith("-NOSCRIPT")) {
        // Nothing ran, so the fault waits for the resend.
        traps.add(trap);
      } else if (trap != null) {
        trap.answered.countDown();
        trap.sprung.countDown();
        if (trap.action != Action.HOLD_REPLY) {
          throw new IOException("Dropped the reply");
        }
        Uninterruptibles.awaitUninterruptibly(trap.released);
      }
      // A one-node cluster must seem to be at the proxy, or its client would go around it.
      String shown =
          askedForSlots
              ? bytes.replace(
                  "\r\n:" + targetPort + "\r\n$40", "\r\n:" + listener.getLocalPort() + "\r\n$40")
              : bytes;
      client.getOutputStream().write(shown.getBytes(ISO_8859_1));
    }

    void close() {
      pipes.remove(this);
      closeQuietly(client);
      closeQuietly(server);
    }
  }

  private interface Handler {
    void handle(String bytes) throws IOException;
  }

  private interface Io {
    void run() throws IOException;
  }

  private static void closeQuietly(Closeable closeable) {
    quietly(closeable::close);
  }

  private static void daemon(Io task) {
    Thread thread = new Thread(() -> quietly(task), "fault-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void quietly(Io task) {
    try {
      task.run();
    } catch (IOException expected) {
      // Broken connections are what this class is for.
    }
  }
}
