package dev.redisrecipes.embedded;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The server's address, which stays its own while it refuses connections. */
final class Port {
  private static final int BACKLOG = 1024;

  private final Selector selector;
  private InetSocketAddress address;
  private NetworkChannel holder;

  Port(InetSocketAddress wanted, Selector selector) throws IOException {
    this.selector = selector;
    address = wanted;
    holder = listen(wanted, selector);
    address =
        new InetSocketAddress(
            wanted.getAddress(), ((InetSocketAddress) holder.getLocalAddress()).getPort());
  }

  int number() {
    return address.getPort();
  }

  @Nullable SocketChannel accept() throws IOException {
    return holder instanceof ServerSocketChannel listener ? listener.accept() : null;
  }

  void setOpen(boolean open) throws IOException {
    if (open == holder instanceof ServerSocketChannel) {
      return;
    }
    close();
    // A registered channel lets go of its socket only at the next selection.
    selector.selectNow();
    // A socket that is bound but does not listen makes the system refuse callers.
    holder =
        open
            ? listen(address, selector)
            : SocketChannel.open()
                .setOption(StandardSocketOptions.SO_REUSEADDR, true)
                .bind(address);
  }

  void close() {
    EventLoop.closeQuietly(holder);
  }

  private static ServerSocketChannel listen(InetSocketAddress address, Selector selector)
      throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open();
    try {
      listener
          .bind(address, BACKLOG)
          .configureBlocking(false)
          .register(selector, SelectionKey.OP_ACCEPT);
      return listener;
    } catch (IOException e) {
      listener.close();
      throw e;
    }
  }
}
