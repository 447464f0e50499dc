package dev.redisrecipes.embedded;

import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.ReplyWriter;
import dev.redisrecipes.embedded.protocol.RequestReader;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's socket. */
final class Connection extends Client {
  private static final int MAX_SUBSCRIBER_BACKLOG = 32 << 20;
  private static final System.Logger LOG = System.getLogger(Connection.class.getName());

  private final EventLoop loop;
  private final Engine engine;
  private final SocketChannel channel;
  private final SelectionKey key;
  private final RequestReader requests = new RequestReader();
  private final ReplyWriter replies = new ReplyWriter();
  private @Nullable Fault faultForReply;
  private long heldUntilMillis;
  private boolean hangingUp;

  Connection(long id, EventLoop loop, Engine engine, SocketChannel channel, Selector selector)
      throws IOException {
    super(id, channel.getRemoteAddress().toString().replaceFirst(".*/", ""));
    this.loop = loop;
    this.engine = engine;
    this.channel = channel;
    channel.configureBlocking(false);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    key = channel.register(selector, SelectionKey.OP_READ, this);
  }

  @Override
  public void send(Object reply) {
    Fault fault = faultForReply;
    faultForReply = null;
    if (fault instanceof Fault.DelayReply delay) {
      heldUntilMillis = engine.clock.millis() + delay.delay().toMillis();
    }
    if (fault instanceof Fault.DropReply) {
      hangUp();
    } else {
      replies.write(reply, resp3);
    }
    loop.attendTo(this);
  }

  @Override
  public void hangUp() {
    hangingUp = true;
  }

  long heldUntilMillis() {
    return heldUntilMillis;
  }

  void onReady() {
    guarded(
        () -> {
          if (key.isReadable() && !requests.readFrom(channel)) {
            close();
          }
        });
    loop.attendTo(this);
  }

  /** Serves the requests that have arrived, and sends what the socket will take. */
  void proceed() {
    guarded(
        () -> {
          serve();
          if (isHeld()) {
            loop.hold(this);
          } else {
            replies.writeTo(channel);
          }
          boolean overflowing =
              replies.pendingBytes() > MAX_SUBSCRIBER_BACKLOG
                  && engine.pubSub.subscriptions(this) > 0;
          if (overflowing || (hangingUp && replies.pendingBytes() == 0)) {
            close();
          } else {
            key.interestOps(
                SelectionKey.OP_READ
                    | (replies.pendingBytes() > 0 && !isHeld() ? SelectionKey.OP_WRITE : 0));
          }
        });
  }

  void close() {
    engine.reset(this);
    engine.clients.remove(this);
    EventLoop.closeQuietly(channel);
  }

  private boolean isHeld() {
    return heldUntilMillis > engine.clock.millis();
  }

  private void serve() {
    while (!hangingUp && !isHeld() && !engine.blocking.isBlocked(this)) {
      List<String> words;
      try {
        words = requests.next();
      } catch (CommandError malformed) {
        hangUp();
        send(malformed);
        return;
      }
      if (words == null) {
        return;
      }
      faultForReply = loop.takeFaultFor(words);
      engine.serve(this, words);
    }
  }

  private interface Step {
    void run() throws IOException;
  }

  /** Whatever goes wrong costs this connection and no other. */
  private void guarded(Step step) {
    try {
      if (channel.isOpen()) {
        step.run();
      }
    } catch (IOException e) {
      close();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      close();
      LOG.log(System.Logger.Level.ERROR, "Closed a connection whose request failed", e);
    }
  }
}
