package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/** The connections to one server. There are few, since each lane uses one at a time. */
final class Endpoint {
  private static final long LONGEST_IDLE = SECONDS.toNanos(10);

  private final String name;
  private final Supplier<Connection> connector;
  private final boolean borrows;
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
  private final Set<Link> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger generation = new AtomicInteger();
  private final AtomicInteger moves = new AtomicInteger();
  private volatile boolean closed;

  /** If it {@code borrows}, connections belong to the user's client, and go back after each use. */
  Endpoint(String name, Supplier<Connection> connector, boolean borrows) {
    this.name = name;
    this.connector = connector;
    this.borrows = borrows;
  }

  Endpoint(HostAndPort address, Function<HostAndPort, Connection> connector) {
    this(address.toString(), () -> connector.apply(address), false);
  }

  boolean hasIdle() {
    return !idle.isEmpty();
  }

  /** An idle link or a new one, to be handed to {@link #give} afterwards. */
  Link take() {
    Link link = idle.pollFirst();
    if (link != null) {
      return link;
    }
    if (closed) {
      throw new JedisConnectionException("The server is no longer in use");
    }
    int current = generation.get();
    link = new Link(connect(), current);
    open.add(link);
    if (closed) {
      link.cut();
    }
    return link;
  }

  private Connection connect() {
    try {
      return connector.get();
    } catch (RuntimeException e) {
      // A user's supplier of credentials may throw anything.
      throw e instanceof JedisException jedis ? jedis : new JedisConnectionException(e);
    }
  }

  void give(Link link) {
    if (link.isBroken()) {
      discard(link);
      // What broke one connection has most likely broken the idle ones too.
      reconnect();
    } else if (borrows || closed || link.generation != generation.get()) {
      discard(link);
    } else {
      link.renewLogin();
      if (link.isBroken()) {
        discard(link);
      } else {
        idle.addFirst(link);
      }
    }
  }

  /** Sends a few commands of the core's own, and returns their replies, errors included. */
  List<Answer> ask(Duration patience, List<List<byte[]>> commands) {
    Link link = take();
    try {
      link.send(commands, patience.toNanos());
      List<Answer> answers = new ArrayList<>();
      for (int i = 0; i < commands.size(); i++) {
        answers.add(new Answer(link.read()));
      }
      return answers;
    } finally {
      give(link);
    }
  }

  Answer ask(Duration patience, Object... words) {
    return ask(patience, List.of(Words.of(words))).get(0);
  }

  /** Makes every later exchange use a new connection. */
  void reconnect() {
    generation.incrementAndGet();
    for (Link link = idle.pollFirst(); link != null; link = idle.pollFirst()) {
      discard(link);
    }
  }

  /** Reconnects because the name may now lead to another server, which a subscriber must follow. */
  void resolveAgain() {
    moves.incrementAndGet();
    reconnect();
  }

  int moves() {
    return moves.get();
  }

  /** Cuts links that are stuck, and closes those that a server or a firewall might soon drop. */
  void tend() {
    open.stream().filter(Link::isStuck).forEach(Link::cut);
    for (Link link : List.copyOf(idle)) {
      if (link.idleNanos() > LONGEST_IDLE && idle.remove(link)) {
        discard(link);
      }
    }
  }

  void close() {
    closed = true;
    reconnect();
    open.forEach(Link::cut);
  }

  void discard(Link link) {
    open.remove(link);
    link.close();
  }

  @Override
  public String toString() {
    return name;
  }
}
