package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.StreamId;
import dev.redisrecipes.embedded.data.StreamValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Config;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Adding, trimming and listing a stream's entries. */
final class StreamCommands {
  /** The options that {@code XADD} and {@code XTRIM} share. */
  private static final class Trimming {
    String strategy = "";
    long maxLength = Long.MAX_VALUE;
    StreamId minId = StreamId.MIN;
    boolean approximate;
    long limit = -1;

    /** Returns false if the next word is none of these options. */
    boolean read(Request request) {
      if (request.remaining() < 2) {
        return false;
      }
      if (request.accept("LIMIT")) {
        limit = atLeastZero(request, "LIMIT");
        return true;
      }
      String chosen = request.accept("MAXLEN") ? "MAXLEN" : request.accept("MINID") ? "MINID" : "";
      if (chosen.isEmpty()) {
        return false;
      }
      if (!strategy.isEmpty()) {
        throw new CommandError(
            "ERR syntax error, MAXLEN and MINID options at the same time are not compatible");
      }
      strategy = chosen;
      approximate = request.remaining() >= 2 && !request.accept("=") && request.accept("~");
      if (chosen.equals("MAXLEN")) {
        maxLength = atLeastZero(request, chosen);
      } else {
        minId = StreamId.parse(request.next(), 0);
      }
      return true;
    }

    void check(boolean required) {
      if (limit > 0 && strategy.isEmpty()) {
        throw new CommandError(
            "ERR syntax error, LIMIT cannot be used without specifying a trimming strategy");
      }
      if (required && strategy.isEmpty()) {
        throw new CommandError("ERR syntax error, XTRIM must be called with a trimming strategy");
      }
      if (limit >= 0 && !approximate) {
        throw new CommandError(
            "ERR syntax error, LIMIT cannot be used without the special ~ option");
      }
    }

    long apply(Request request, String key, StreamValue stream) {
      long most =
          limit < 0 && approximate
              ? 100 * request.engine().config.number("stream-node-max-entries")
              : limit;
      long removed = stream.trim(maxLength, minId, approximate, most > 0 ? most : Long.MAX_VALUE);
      if (removed > 0) {
        request.db().save(key, stream, "xtrim");
      }
      return removed;
    }

    private static long atLeastZero(Request request, String option) {
      long value = request.nextLong();
      if (value < 0) {
        throw new CommandError("ERR The " + option + " argument must be >= 0.");
      }
      return value;
    }
  }

  private StreamCommands() {}

  static void addTo(CommandTable table) {
    table.write("xadd", -5, Keys.ONE, StreamCommands::add);
    table.write("xtrim", -4, Keys.ONE, StreamCommands::trim);
    table.write("xdel", -3, Keys.ONE, StreamCommands::delete);
    table.write("xsetid", -3, Keys.ONE, StreamCommands::setId);
    table.read("xlen", 2, Keys.ONE, r -> r.db().stream(r.next()).entries.size());
    table.read("xrange", -4, Keys.ONE, r -> range(r, false));
    table.read("xrevrange", -4, Keys.ONE, r -> range(r, true));
  }

  static List<Object> show(Map<StreamId, List<String>> entries, long most) {
    return firstOf(entries, most).stream()
        .map(entry -> show(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** An entry that has been deleted has no fields. */
  static Object show(StreamId id, @Nullable List<String> fields) {
    return List.of(id.toString(), fields == null ? Reply.NIL_ARRAY : fields);
  }

  /**
   * A copy of the first entries. A stream over a part of a tree would first count all of that part.
   */
  static <V> List<Map.Entry<StreamId, V>> firstOf(Map<StreamId, V> entries, long most) {
    List<Map.Entry<StreamId, V>> first = new ArrayList<>();
    for (Iterator<Map.Entry<StreamId, V>> all = entries.entrySet().iterator();
        first.size() < most && all.hasNext(); ) {
      first.add(Map.Entry.copyOf(all.next()));
    }
    return first;
  }

  private static Object add(Request request) {
    String key = request.next();
    Trimming trimming = new Trimming();
    boolean creates = true;
    for (boolean more = true; more; ) {
      boolean forbidden = request.accept("NOMKSTREAM");
      creates &= !forbidden;
      more = forbidden || trimming.read(request);
    }
    String wanted = request.hasMore() ? request.next() : "*";
    StreamId given =
        wanted.equals("*")
            ? null
            : StreamId.parse(
                wanted.endsWith("-*") ? wanted.substring(0, wanted.length() - 1) + "1" : wanted, 0);
    trimming.check(false);
    if (!request.hasMore() || request.remaining() % 2 != 0) {
      throw CommandError.arity("xadd");
    }
    if (StreamId.MIN.equals(given)) {
      throw new CommandError("ERR The ID specified in XADD must be greater than 0-0");
    }
    StreamValue stream = request.db().stream(key);
    if (!creates && !request.db().contains(key)) {
      return Reply.NIL;
    }
    StreamId id =
        nextId(stream.lastId, given == null ? new StreamId(request.nowMillis(), 0) : given, wanted);
    Config config = request.engine().config;
    stream.append(
        id,
        request.rest(),
        config.number("stream-node-max-entries"),
        config.number("stream-node-max-bytes"));
    request.db().save(key, stream, "xadd");
    trimming.apply(request, key, stream);
    return id.toString();
  }

  private static StreamId nextId(StreamId last, StreamId given, String wanted) {
    if (last.equals(StreamId.MAX)) {
      throw new CommandError(
          "ERR The stream has exhausted the last possible ID, unable to add more items");
    }
    if (wanted.equals("*")) {
      return given.isAfter(last) ? given : last.next();
    }
    StreamId id =
        wanted.endsWith("*")
            ? new StreamId(
                given.millis(), given.millis() == last.millis() ? last.sequence() + 1 : 0)
            : given;
    if (!id.isAfter(last)) {
      throw new CommandError(
          "ERR The ID specified in XADD is equal or smaller than the target stream top item");
    }
    return id;
  }

  private static Object trim(Request request) {
    String key = request.next();
    Trimming trimming = new Trimming();
    while (request.hasMore()) {
      if (!trimming.read(request)) {
        throw CommandError.syntax();
      }
    }
    trimming.check(true);
    return trimming.apply(request, key, request.db().stream(key));
  }

  private static Object delete(Request request) {
    String key = request.next();
    StreamValue stream = request.db().find(key, StreamValue.class);
    if (stream == null) {
      return 0;
    }
    long deleted =
        request.rest().stream().map(id -> StreamId.parse(id, 0)).toList().stream()
            .filter(stream::delete)
            .count();
    if (deleted > 0) {
      request.db().save(key, stream, "xdel");
    }
    return deleted;
  }

  private static Object range(Request request, boolean reversed) {
    List<String> words = request.take(3);
    StreamId from = StreamId.bound(words.get(reversed ? 2 : 1), true);
    StreamId to = StreamId.bound(words.get(reversed ? 1 : 2), false);
    long count = Long.MAX_VALUE;
    while (request.accept("COUNT")) {
      count = request.nextLong();
    }
    request.end();
    NavigableMap<StreamId, List<String>> entries =
        request.db().stream(words.get(0)).range(from, to);
    return count <= 0 && request.db().contains(words.get(0))
        ? Reply.NIL_ARRAY
        : show(reversed ? entries.descendingMap() : entries, count);
  }

  private static Object setId(Request request) {
    String key = request.next();
    StreamId id = StreamId.parse(request.next(), 0);
    long added = -1;
    StreamId maxDeleted = StreamId.MIN;
    while (request.hasMore()) {
      if (request.either("ENTRIESADDED", "MAXDELETEDID")) {
        added = request.nextLong();
        refuseIf(added < 0, "entries_added must be positive");
      } else {
        maxDeleted = StreamId.parse(request.next(), 0);
        refuseIf(
            maxDeleted.isAfter(id),
            "The ID specified in XSETID is smaller than the provided max_deleted_entry_id");
      }
    }
    StreamValue stream = request.db().stream(key);
    refuseIf(!request.db().contains(key), "no such key");
    refuseIf(
        stream.maxDeletedId.isAfter(id),
        "The ID specified in XSETID is smaller than current max_deleted_entry_id");
    refuseIf(
        !stream.entries.isEmpty() && stream.entries.lastKey().isAfter(id),
        "The ID specified in XSETID is smaller than the target stream top item");
    refuseIf(
        added >= 0 && added < stream.entries.size(),
        "The entries_added specified in XSETID is smaller than the target stream length");
    stream.lastId = id;
    stream.entriesAdded = added < 0 ? stream.entriesAdded : added;
    stream.maxDeletedId = maxDeleted.equals(StreamId.MIN) ? stream.maxDeletedId : maxDeleted;
    request.db().announce(key, stream, "xsetid");
    return Reply.OK;
  }

  static void refuseIf(boolean wrong, String why) {
    if (wrong) {
      throw new CommandError("ERR " + why);
    }
  }
}
