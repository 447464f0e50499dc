package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.protocol.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The state of one connection that commands read and change. */
public abstract class Client {
  public final long id;
  public final long createdAt;
  public final Map<String, String> attributes = new HashMap<>();
  public int database;
  public boolean resp3;
  public boolean authenticated;
  public long lastActiveAt;
  public String lastCommand = "NULL";

  /** How many of the next replies {@code CLIENT REPLY} has turned off. */
  public long unwantedReplies;

  protected Client(long id, long createdAt) {
    this.id = id;
    this.createdAt = createdAt;
    this.lastActiveAt = createdAt;
  }

  /** Queues the reply to a command. */
  public final void reply(Object reply) {
    boolean wanted =
        unwantedReplies == 0 || reply instanceof Reply.Push || reply instanceof Reply.Several;
    unwantedReplies = Math.max(0, unwantedReplies - 1);
    send(wanted ? reply : new Reply.Several(List.of()), true);
  }

  /** Queues a message that nobody asked for. */
  public final void push(Object message) {
    send(message, false);
  }

  /** The other end, as {@code host:port}. */
  public abstract String address();

  /** Stops reading, and closes once what is queued has been sent. */
  public abstract void hangUp();

  protected abstract void send(Object value, boolean isReply);
}
