package dev.redisrecipes.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A loopback relay to a server, which can hold each request back as a network would. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
  private volatile long delayNanos;

  Relay(URI server) throws IOException {
    var unused = readers.submit(() -> accept(server));
  }

  URI uri() {
    return URI.create("redis://127.0.0.1:" + listener.getLocalPort());
  }

  void delayBy(Duration delay) {
    delayNanos = delay.toNanos();
  }

  private @Nullable Void accept(URI server) throws IOException {
    while (true) {
      Socket near = listener.accept();
      Socket far = new Socket(server.getHost(), server.getPort());
      near.setTcpNoDelay(true);
      far.setTcpNoDelay(true);
      var unusedRequests = readers.submit(() -> forward(near, far));
      var unusedReplies =
          readers.submit(() -> far.getInputStream().transferTo(near.getOutputStream()));
    }
  }

  private @Nullable Void forward(Socket near, Socket far) throws IOException {
    try (near;
        far) {
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = near.getInputStream().read(buffer)) > 0; ) {
        byte[] bytes = Arrays.copyOf(buffer, count);
        var unused =
            writer.schedule(
                () -> {
                  far.getOutputStream().write(bytes);
                  return bytes;
                },
                delayNanos,
                NANOSECONDS);
      }
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    readers.shutdownNow();
    writer.shutdownNow();
  }
}
