package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.Socket;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.commands.ProtocolCommand;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.IOUtils;

/**
 * One Jedis connection, which never resends and never reconnects. It fails with a {@link
 * JedisException}.
 */
final class Link {
  private static final long STUCK_MARGIN = SECONDS.toNanos(1);

  private final Connection connection;
  private final @Nullable Socket socket;
  private final int ownersTimeout;
  final int generation;
  private volatile boolean broken;
  private volatile long lastUse = System.nanoTime();
  private volatile long patienceNanos;
  private volatile boolean writing;
  private boolean met;

  Link(Connection connection, int generation) {
    this.connection = connection;
    this.socket = JedisClients.socketOf(connection);
    this.ownersTimeout = connection.getSoTimeout();
    this.generation = generation;
  }

  /** Sends commands, whose replies may each take this long. */
  void send(List<List<byte[]>> commands, long patience) {
    lastUse = System.nanoTime();
    patienceNanos = patience;
    writing = true;
    try {
      connection.setSoTimeout((int) Math.max(1, NANOSECONDS.toMillis(patience) + 1));
      for (List<byte[]> words : commands) {
        CommandArguments arguments = new CommandArguments(raw(words.get(0)));
        for (int i = 1; i < words.size(); i++) {
          arguments.add(raw(words.get(i)));
        }
        // Jedis would quietly open a new socket, with no login and on database 0.
        requireWhole();
        connection.sendCommand(arguments);
      }
      requireWhole();
      connection.getMany(0);
    } catch (RuntimeException e) {
      throw broke(e);
    } finally {
      writing = false;
    }
  }

  /** The next reply. An error reply is returned, as a {@link JedisDataException}. */
  @Nullable Object read() {
    try {
      return connection.getUnflushedObject();
    } catch (JedisDataException error) {
      return error;
    } catch (RuntimeException e) {
      throw broke(e);
    }
  }

  /** Passes on a token that the user's client has renewed since the last use. */
  void renewLogin() {
    try {
      connection.reAuthenticate();
    } catch (JedisException e) {
      cut();
    }
  }

  /** True at the first call only. */
  boolean isFirstMeeting() {
    boolean first = !met;
    met = true;
    return first;
  }

  boolean isBroken() {
    return broken;
  }

  long idleNanos() {
    return System.nanoTime() - lastUse;
  }

  /** A socket's time-out does not cover a write that the server never takes. */
  boolean isStuck() {
    return writing && idleNanos() > patienceNanos + STUCK_MARGIN;
  }

  /** Closes the socket from any thread. Jedis's own way first flushes, which can block. */
  void cut() {
    broken = true;
    connection.setBroken();
    IOUtils.closeQuietly(socket);
  }

  /** Closes the connection, or hands a borrowed one back with the time-out that it came with. */
  void close() {
    try {
      if (!broken) {
        connection.setSoTimeout(ownersTimeout);
      }
      connection.close();
    } catch (JedisException e) {
      cut();
    }
  }

  private void requireWhole() {
    if (broken || !connection.isConnected()) {
      throw new JedisConnectionException("The connection was closed");
    }
  }

  private JedisException broke(RuntimeException cause) {
    cut();
    return cause instanceof JedisException jedis ? jedis : new JedisConnectionException(cause);
  }

  private static ProtocolCommand raw(byte[] word) {
    return () -> word;
  }
}
