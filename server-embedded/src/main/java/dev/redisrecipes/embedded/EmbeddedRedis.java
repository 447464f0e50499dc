package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.engine.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;

/**
 * A server that speaks the Redis protocol, and behaves as Redis 7.2 does, on one thread of this
 * JVM. It keeps its data in memory, and listens on loopback.
 *
 * <pre>{@code
 * try (EmbeddedRedis server = EmbeddedRedis.start()) {
 *   // point any Redis client at server.uri()
 *   server.advanceClock(Duration.ofHours(1));
 *   server.inject(Fault.dropReply("INCR"));
 * }
 * }</pre>
 */
public final class EmbeddedRedis implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final EventLoop loop;

  private EmbeddedRedis(EventLoop loop) {
    this.loop = loop;
  }

  /** Starts a standalone server on a free port. */
  public static EmbeddedRedis start() {
    return builder().start();
  }

  public static Builder builder() {
    return new Builder();
  }

  public String host() {
    return loop.settings().host();
  }

  public int port() {
    return loop.settings().port();
  }

  /** The {@code redis://} address, with the password if there is one. */
  public URI uri() {
    String password = URLEncoder.encode(loop.settings().password(), UTF_8).replace("+", "%20");
    return URI.create(
        "redis://"
            + (password.isEmpty() ? "" : ":" + password + "@")
            + (host().contains(":") ? "[" + host() + "]" : host())
            + ":"
            + port());
  }

  /** Moves the clock behind {@code TIME}, expiry and blocking time-outs forward. */
  public void advanceClock(Duration by) {
    if (by.isNegative()) {
      throw new IllegalArgumentException("The clock only moves forward, but got " + by);
    }
    loop.advanceClock(by);
  }

  /** Removes every key of every database. */
  public void flushAll() {
    loop.flushAll();
  }

  /** Makes a fault happen, or arms one that waits for a request. */
  public void inject(Fault fault) {
    loop.inject(requireNonNull(fault));
  }

  /** Accepts connections again, and disarms the faults that have not fired. */
  public void heal() {
    loop.heal();
  }

  void awaitEnd() throws InterruptedException {
    loop.awaitEnd();
  }

  /** Closes the port and every connection, and waits for the server's thread to end. */
  @Override
  public void close() {
    loop.stop();
  }

  /** The settings of a server. */
  public static final class Builder {
    private String host = LOOPBACK;
    private int port;
    private String password = "";
    private boolean cluster;
    private boolean refusesEmptiedKeys;

    private Builder() {}

    /** Listens on this port; 0, the default, takes a free one. */
    public Builder port(int port) {
      if (port < 0 || port > 65535) {
        throw new IllegalArgumentException("The port must be from 0 to 65535, but is " + port);
      }
      this.port = port;
      return this;
    }

    /**
     * Listens on this address in place of loopback. Anyone who can reach it can then use the
     * server.
     */
    public Builder bind(String host) {
      this.host = requireNonNull(host);
      return this;
    }

    /** Demands this password of the default user. */
    public Builder password(String password) {
      this.password = requireNonNull(password);
      return this;
    }

    /**
     * Acts as a cluster whose one node owns every slot. It refuses a command that spans slots and,
     * stricter than Redis, any key that a script did not declare.
     */
    public Builder cluster() {
      cluster = true;
      return this;
    }

    /**
     * Acts as a cluster that also refuses a key that the running script has emptied, as Redis does
     * while the key's slot migrates.
     */
    public Builder refuseEmptiedKeys() {
      refusesEmptiedKeys = true;
      return cluster();
    }

    /** Returns a server that is already listening. */
    public EmbeddedRedis start() {
      try {
        InetAddress address = InetAddress.getAllByName(host)[0];
        return new EmbeddedRedis(
            new EventLoop(
                address,
                new Settings(
                    address.isAnyLocalAddress() ? LOOPBACK : host,
                    port,
                    password,
                    cluster,
                    refusesEmptiedKeys)));
      } catch (IOException e) {
        throw new UncheckedIOException(
            "Cannot listen on " + host + ":" + port + ": " + e.getMessage(), e);
      }
    }
  }
}
