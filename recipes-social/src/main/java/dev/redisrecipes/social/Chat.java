package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.social.Messages.Mark;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Partitions;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Rooms whose members get every message, whether they were online or not.
 *
 * <ul>
 *   <li><b>Order.</b> A send is one script, and a room's messages have the ids 1, 2, 3 with no gap.
 *   <li><b>Nothing is lost by reading.</b> Each member has a mark in each room, which only {@link
 *       #acknowledge} moves over others' messages. A message goes once every mark has passed it and
 *       the room's history can spare it, or by a hard cap, which {@link Message#missedBefore}
 *       reports.
 *   <li><b>Failures.</b> Sends and changes of rooms are vital: retried, applied once, and confirmed
 *       by a replica. After an {@link OutcomeUnknownException}, a message with your own id can be
 *       sent again. A failover may undo an acknowledgement, and its messages are then unread again.
 *   <li><b>Truth and copies.</b> A room decides who may send and read. A user's list of rooms
 *       follows before the call returns, or after a crash within seconds, on any instance with a
 *       handle.
 *   <li><b>Slots.</b> Rooms and users spread over 16 partitions by default. While one migrates, its
 *       calls can be held up until it has moved.
 *   <li><b>Memory.</b> Nothing has a TTL, so nothing is evicted. A full Redis refuses messages and
 *       members, and still reads, acknowledges, leaves and deletes. Of the reads, only {@link
 *       #listen} writes.
 * </ul>
 */
public final class Chat {
  private static final String KIND = "chat";
  private static final long UNLIMITED = 1L << 46;

  private final Spread spread;
  private final Rooms rooms;
  private final Relation relation;
  private final Messages messages;
  private final long history;
  private final long cap;

  private Chat(Builder builder) {
    this.spread =
        new Spread(
            builder.backend,
            KIND,
            builder.name,
            builder.partitions,
            (same, step) -> new Rooms(same).run(step));
    this.rooms = new Rooms(spread);
    this.relation = rooms.relation();
    this.messages = new Messages(spread);
    this.history = builder.history;
    this.cap = builder.cap;
    Watches.sweepAfterCrashes(builder.backend, KIND);
  }

  /** The chat of this name. Its new rooms keep their latest 1,000 messages, and all unread ones. */
  public static Chat of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Creates a room with up to 1,000 first members, and returns its id. Any number can join. */
  public String createRoom(Collection<String> members) {
    return createRoom(Spread.newId(spread.backend), members);
  }

  /** Creates a room with your own id, and returns that. One that exists stays just as it is. */
  @CanIgnoreReturnValue
  public String createRoom(String room, Collection<String> members) {
    List<String> founders = Bulk.names(members, "user");
    checkArgument(
        founders.size() <= Rooms.MOST_FOUNDERS,
        "A room starts with up to 1,000 members, not %s: add the rest with joinAll",
        founders.size());
    rooms.create(room(room), founders, history, cap);
    return room;
  }

  /** Deletes a room with its messages, read or not. Returns whether there was one. */
  @CanIgnoreReturnValue
  public boolean deleteRoom(String room) {
    return rooms.delete(room(room));
  }

  /**
   * Adds a member, for whom earlier messages are history and not unread. Returns whether they are
   * new.
   *
   * @throws RefusedException if there is no such room
   */
  @CanIgnoreReturnValue
  public boolean join(String room, String user) {
    return joinAll(room, Collections.singletonList(user)) > 0;
  }

  /** Returns how many members are new. It is atomic only in parts, and can be repeated. */
  @CanIgnoreReturnValue
  public long joinAll(String room, Collection<String> users) {
    return rooms.join(room(room), Bulk.names(users, "user"));
  }

  /** Returns whether the user was a member. A room stays when its last member has left. */
  @CanIgnoreReturnValue
  public boolean leave(String room, String user) {
    return rooms.leave(room(room), user(user));
  }

  public boolean isMember(String room, String user) {
    return relation.exists(room(room), user(user));
  }

  public long memberCount(String room) {
    return relation.count(relation.forward(room(room)));
  }

  /** The latest 1 to 1,000 members to join. */
  public Page<String> members(String room, int limit) {
    return relation.page(relation.forward(room(room)), limit, null);
  }

  public Page<String> members(String room, int limit, String cursor) {
    return relation.page(relation.forward(room(room)), limit, Bulk.cursor(cursor));
  }

  /** The latest 1 to 1,000 rooms that a user has joined. */
  public Page<String> rooms(String user, int limit) {
    return relation.page(relation.reverse(user(user)), limit, null);
  }

  public Page<String> rooms(String user, int limit, String cursor) {
    return relation.page(relation.reverse(user(user)), limit, Bulk.cursor(cursor));
  }

  /**
   * Sends a message, which is never unread for its sender.
   *
   * @throws NotAMemberException if the sender is not in the room
   */
  @CanIgnoreReturnValue
  public Message send(String room, String sender, String text) {
    return send(room, sender, NewMessage.of(text));
  }

  /** With attributes, or your own id. A repeat of that id gets the first message's id and time. */
  @CanIgnoreReturnValue
  public Message send(String room, String sender, NewMessage message) {
    return messages.send(room(room), user(sender), message);
  }

  /**
   * The oldest 1 to 1,000 messages that others have sent to a user's rooms since the user's marks.
   * It removes nothing: acknowledge them to get the next.
   */
  public List<Message> unread(String user, int limit) {
    Cursors.pageSize(limit);
    return Unread.oldest(messages, user, rooms.allOf(user(user), Effect.READ), limit);
  }

  /** As {@link #unread}, in one room. It is empty for a user who is not a member. */
  public List<Message> unreadIn(String room, String user, int limit) {
    return Unread.oldest(messages, user(user), List.of(room(room)), Cursors.pageSize(limit));
  }

  /** How many unread messages a user has, in each room that has any. */
  public Map<String, Long> unreadCounts(String user) {
    Map<String, Long> counts = new LinkedHashMap<>();
    messages
        .fetch(
            user,
            Messages.fromMarks(rooms.allOf(user(user), Effect.READ)),
            0,
            Messages.Reader.UNREAD)
        .forEach((room, batch) -> counts.put(room, batch.unread()));
    counts.values().removeIf(count -> count == 0);
    return counts;
  }

  /**
   * Marks these messages as read by a user, and all before them in their rooms. If a room's latest
   * is one that Redis has since lost, that room's mark stays, whatever has taken the id.
   */
  public void acknowledge(String user, Collection<Message> read) {
    Map<String, Mark> latest = new LinkedHashMap<>();
    for (Message message : read) {
      latest.merge(
          room(message.room()),
          new Mark(message.room(), message.id(), message.time()),
          BinaryOperator.maxBy(Comparator.comparingLong(Mark::id)));
    }
    messages.acknowledge(user(user), latest.values());
  }

  /**
   * Marks a room as read up to a message. A mark never moves back, and a non-member has none. It
   * trusts the id, which after a failover may be another message's than the one that {@link
   * #unread} gave: the other form checks that.
   *
   * @throws IllegalArgumentException if the room has no such message yet
   */
  public void acknowledge(String user, String room, long messageId) {
    Limits.between(messageId, 0, UNLIMITED, "id of a message");
    messages.acknowledge(user(user), List.of(new Mark(room(room), messageId, null)));
  }

  /**
   * The newest 1 to 1,000 messages of a room, newest first, read or not.
   *
   * @throws NotAMemberException if the user is not in the room
   */
  public Page<Message> history(String room, String user, int limit) {
    return messages.history(room(room), user(user), limit, null);
  }

  public Page<Message> history(String room, String user, int limit, String cursor) {
    return messages.history(room(room), user(user), limit, Bulk.cursor(cursor));
  }

  /**
   * Hands a listener every message after the user's marks, and then each new one, in rooms that
   * they join later too. That includes their own, for their other devices. It catches up after a
   * disconnect, holds no connection, and acknowledges nothing. It gets a message only once that is
   * confirmed as a send is. If Redis loses one even so, it starts that room again at the mark.
   */
  public ChatSubscription listen(String user, MessageListener listener) {
    return ChatSubscription.open(
        spread, user(user), requireNonNull(listener, "The listener is null"));
  }

  private static String room(String id) {
    return Limits.name(id, "room");
  }

  private static String user(String id) {
    return Limits.name(id, "user");
  }

  /** The settings of a handle. A room keeps the history and cap of the handle that created it. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private int partitions = Partitions.DEFAULT_COUNT;
    private long history = 1000;
    private long cap = UNLIMITED;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** How many of its latest messages a room keeps though all have read them: 1,000 by default. */
    public Builder history(long messages) {
      history = Math.min(Limits.between(messages, 0, Long.MAX_VALUE, "history"), UNLIMITED);
      return this;
    }

    /** A room keeps at most this many messages, read or not. By default there is no cap. */
    public Builder hardCap(long messages) {
      cap = Math.min(Limits.between(messages, 1, Long.MAX_VALUE, "hard cap"), UNLIMITED);
      return this;
    }

    /** Over how many slots rooms and users spread: 1 to 1,024, and 16 by default. It is stored. */
    public Builder partitions(int count) {
      partitions = Partitions.checkCount(count);
      return this;
    }

    public Chat build() {
      return new Chat(this);
    }
  }
}
