package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.redisrecipes.Page;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends, reads and acknowledges the messages of single rooms. */
record Messages(Spread spread) {
  private static final Script SEND = Script.load(Messages.class, "send", Effect.ONCE);
  private static final Script FETCH = Script.load(Messages.class, "fetch", Effect.READ);
  private static final Script FETCH_FRESH = Script.load(Messages.class, "fetch", Effect.FRESH_READ);
  private static final Script FETCH_CONFIRMED =
      Script.load(Messages.class, "fetch", Effect.CONFIRMED);
  private static final Script HISTORY = Script.load(Messages.class, "history", Effect.READ);
  private static final Script ACKNOWLEDGE =
      Script.load(Messages.class, "acknowledge", Effect.REPEATABLE);

  /** The last message seen. If its id has come to mean another, reading restarts at the mark. */
  record Position(long id, long micros) {
    static final Position MARK = new Position(-1, 0);
  }

  /** Some messages of a room, and the position after them. */
  record Batch(List<Message> messages, Position next, boolean hasMore, long missed, long unread) {}

  /** Who is fetching. */
  enum Reader {
    /** Starts past the member's own messages, and may be served by a replica. */
    UNREAD,
    /** Takes all, from the primary, and only once they are confirmed: it cannot take any back. */
    LISTENER
  }

  Message send(String room, String sender, NewMessage message) {
    Rooms.Keys keys = new Rooms(spread).keys(room);
    Key partition = keys.partition();
    Call call =
        SEND.call(
            keys.hash(),
            keys.marks(),
            keys.messages(),
            keys.own(sender),
            Subject.activeIn(partition));
    if (message.id != null) {
      call.key(partition.part("sent")).key(partition.part("sent-until"));
    }
    call.arg(sender).arg(message.content.encode()).arg(Subject.room(room).word());
    Reply reply = spread.write(message.id == null ? call : call.arg(message.id));
    if (reply.size() == 0) {
      throw new NotAMemberException(sender, room);
    }
    Content content = message.content;
    Instant time = Packed.instant(reply.get(1).asLong());
    return new Message(
        room, reply.get(0).asLong(), sender, time, content.text(), content.attributes(), 0);
  }

  /** Up to {@code count} messages after each position, from the rooms that the user is in. */
  Map<String, Batch> fetch(String user, Map<String, Position> positions, int count, Reader reader) {
    boolean confirming =
        reader == Reader.LISTENER
            && count > 0
            && positions.keySet().stream()
                .map(spread::partitionOf)
                .anyMatch(spread.backend::needsConfirmation);
    Script script = reader == Reader.UNREAD ? FETCH : confirming ? FETCH_CONFIRMED : FETCH_FRESH;
    List<Call> calls = new ArrayList<>();
    positions.forEach(
        (room, position) ->
            calls.add(
                call(script, room, user)
                    .arg(position.id())
                    .arg(position.micros())
                    .arg(count)
                    .arg(reader == Reader.UNREAD)
                    .arg(confirming)));
    Iterator<Reply> replies = spread.readAll(calls).iterator();
    Map<String, Batch> batches = new LinkedHashMap<>();
    for (String room : positions.keySet()) {
      Reply reply = replies.next();
      if (reply.size() > 0) {
        List<Message> messages = new ArrayList<>();
        long after = decode(room, reply.get(5), reply.get(1).asLong() + 1, 1, messages) - 1;
        batches.put(
            room,
            new Batch(
                messages,
                new Position(after, reply.get(0).asLong()),
                after < reply.get(2).asLong(),
                reply.get(3).asLong(),
                reply.get(4).asLong()));
      }
    }
    return batches;
  }

  static Map<String, Position> fromMarks(Collection<String> rooms) {
    Map<String, Position> positions = new LinkedHashMap<>();
    rooms.forEach(room -> positions.put(room, Position.MARK));
    return positions;
  }

  Page<Message> history(String room, String user, int limit, @Nullable String cursor) {
    Rooms.Keys keys = new Rooms(spread).keys(room);
    String list = keys.hash().toString();
    long from = cursor == null ? -1 : Longs.fromByteArray(Cursors.decode(list, cursor, Long.BYTES));
    Cursors.pageSize(limit);
    List<Message> messages = new ArrayList<>();
    while (messages.size() < limit) {
      Call call = HISTORY.call(keys.hash(), keys.marks(), keys.messages());
      Reply reply = spread.read(call.arg(user).arg(from).arg(limit - messages.size()));
      if (reply.size() == 0) {
        throw new NotAMemberException(user, room);
      }
      from = decode(room, reply.get(2), reply.get(0).asLong(), -1, messages);
      if (from <= reply.get(1).asLong()) {
        return new Page<>(messages, Optional.empty());
      }
    }
    return new Page<>(messages, Optional.of(Cursors.encode(list, Longs.toByteArray(from))));
  }

  /**
   * A message up to which a member has read. Its time, if known, tells it from others of that id.
   */
  record Mark(String room, long id, @Nullable Instant time) {}

  void acknowledge(String user, Collection<Mark> marks) {
    while (!marks.isEmpty()) {
      List<Call> calls = new ArrayList<>();
      for (Mark mark : marks) {
        String time = mark.time() == null ? "" : Long.toString(Packed.micros(mark.time()));
        calls.add(call(ACKNOWLEDGE, mark.room(), user).arg(mark.id()).arg(time));
      }
      Iterator<Reply> replies = spread.writeAll(calls).iterator();
      List<Mark> unfinished = new ArrayList<>();
      for (Mark mark : marks) {
        long result = replies.next().asLong();
        checkArgument(result >= 0, "Room %s has no message %s yet", mark.room(), mark.id());
        if (result == 1) {
          unfinished.add(mark);
        }
      }
      marks = unfinished;
    }
  }

  private Call call(Script script, String room, String user) {
    Rooms.Keys keys = new Rooms(spread).keys(room);
    return script.call(keys.hash(), keys.marks(), keys.messages(), keys.own(user)).arg(user);
  }

  /** Adds the messages of {@code read_messages}, and returns the id that would come next. */
  private static long decode(
      String room, Reply lots, long firstId, int step, List<Message> messages) {
    long id = firstId;
    for (Reply lot : lots.items()) {
      for (Reply stored : step > 0 ? lot.items() : Lists.reverse(lot.items())) {
        decode(room, id, ByteBuffer.wrap(stored.asBytes())).ifPresent(messages::add);
        id += step;
      }
    }
    return id;
  }

  private static Optional<Message> decode(String room, long id, ByteBuffer stored) {
    Function<ByteBuffer, Message> decoder =
        in -> {
          Instant time = Packed.instant(Packed.number(in, 7));
          String sender = Packed.name(in);
          Content content = Content.decode(in);
          return new Message(room, id, sender, time, content.text(), content.attributes(), 0);
        };
    return Packed.unlessDamaged(
        () -> Packed.decode(stored, decoder, () -> "message " + id + " of room " + room));
  }
}
