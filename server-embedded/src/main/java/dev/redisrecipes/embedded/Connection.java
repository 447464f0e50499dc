package dev.redisrecipes.embedded;

import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.ReplyWriter;
import dev.redisrecipes.embedded.protocol.RequestReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's socket. */
final class Connection extends Client {
  private static final int MAX_SUBSCRIBER_BACKLOG = 32 << 20;

  /** Past this, further requests wait until the client has read some of its replies. */
  private static final int ENOUGH_REPLIES = 8 << 20;

  /** Whether the event loop has it on its list. */
  boolean awaitsAttention;

  private final EventLoop loop;
  private final Engine engine;
  private final SocketChannel channel;
  private final InetSocketAddress remote;
  private final SelectionKey key;
  private final RequestReader requests = new RequestReader();
  private final ReplyWriter replies = new ReplyWriter();
  private @Nullable List<String> pausedRequest;
  private @Nullable Fault faultForReply;
  private long heldUntilMillis;
  private boolean hangingUp;
  private boolean serving;
  private boolean overflowed;

  Connection(long id, EventLoop loop, Engine engine, SocketChannel channel, Selector selector)
      throws IOException {
    super(id, engine.clock.millis());
    this.loop = loop;
    this.engine = engine;
    this.channel = channel;
    this.remote = (InetSocketAddress) channel.getRemoteAddress();
    authenticated = engine.config.password().isEmpty();
    channel.configureBlocking(false);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    key = channel.register(selector, SelectionKey.OP_READ, this);
  }

  @Override
  public String address() {
    return remote.getAddress().getHostAddress() + ":" + remote.getPort();
  }

  @Override
  protected void send(Object value, boolean isReply) {
    Fault fault = isReply ? faultForReply : null;
    if (fault instanceof Fault.DelayReply delay) {
      heldUntilMillis = engine.clock.millis() + delay.delay().toMillis();
    }
    overflowed |= !isReply && replies.pendingBytes() > MAX_SUBSCRIBER_BACKLOG;
    if (fault instanceof Fault.DropReply) {
      hangUp();
    } else if (!overflowed) {
      replies.write(value, resp3);
    }
    loop.attendTo(this);
  }

  @Override
  public void hangUp() {
    hangingUp = true;
    loop.attendTo(this);
  }

  long heldUntilMillis() {
    return heldUntilMillis;
  }

  void onReady() {
    try {
      if (channel.isOpen() && key.isReadable() && !requests.readFrom(channel)) {
        close();
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      fail(e);
    }
    loop.attendTo(this);
  }

  /** Serves the requests that have arrived, and sends what the socket will take. */
  void proceed() {
    if (serving || !channel.isOpen()) {
      return;
    }
    serving = true;
    try {
      boolean more;
      do {
        more = serve();
        if (!isHeld()) {
          replies.writeTo(channel);
        }
      } while (more && replies.pendingBytes() < ENOUGH_REPLIES);
      if (isHeld() || pausedRequest != null) {
        loop.hold(this);
      }
      if (overflowed) {
        EventLoop.log(
            System.Logger.Level.WARNING,
            "Closed the subscriber "
                + address()
                + ", which had left over 32 MiB of messages unread",
            null);
      }
      if (overflowed || (hangingUp && replies.pendingBytes() == 0)) {
        close();
      } else {
        key.interestOps(
            SelectionKey.OP_READ
                | (replies.pendingBytes() > 0 && !isHeld() ? SelectionKey.OP_WRITE : 0));
      }
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      fail(e);
    } finally {
      serving = false;
    }
  }

  void close() {
    engine.reset(this);
    engine.clients.remove(this);
    EventLoop.closeQuietly(channel);
  }

  private boolean isHeld() {
    return heldUntilMillis > engine.clock.millis();
  }

  /** Returns true if it stopped only because enough replies are waiting. */
  private boolean serve() {
    try {
      if (requests.unservedBytes() > 1 << 20) {
        requests.checkBacklog(engine.config.number("client-query-buffer-limit"));
      }
      while (!hangingUp && !isHeld() && !engine.blocking.isBlocked(this)) {
        if (replies.pendingBytes() >= ENOUGH_REPLIES) {
          return true;
        }
        List<String> words =
            pausedRequest != null ? pausedRequest : requests.next(engine.config.maxBulkLength());
        if (words == null) {
          break;
        }
        engine.tick();
        pausedRequest = engine.isPaused(words) ? words : null;
        if (pausedRequest != null) {
          break;
        }
        faultForReply = loop.takeFaultFor(words);
        engine.serve(this, words);
      }
    } catch (CommandError malformed) {
      replies.write(malformed, resp3);
      hangingUp = true;
    }
    return false;
  }

  /** Whatever goes wrong costs this connection and no other. */
  private void fail(Throwable failure) {
    close();
    if (!(failure instanceof IOException || failure instanceof CancelledKeyException)) {
      EventLoop.log(System.Logger.Level.ERROR, "Closed a connection whose request failed", failure);
    }
  }
}
