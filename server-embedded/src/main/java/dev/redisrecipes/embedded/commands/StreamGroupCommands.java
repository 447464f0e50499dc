package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.ConsumerGroup;
import dev.redisrecipes.embedded.data.StreamId;
import dev.redisrecipes.embedded.data.StreamValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** {@code XGROUP}, and the entries that a group has pending. */
final class StreamGroupCommands {
  private StreamGroupCommands() {}

  static void addTo(CommandTable table) {
    Keys second = Keys.range(2, 2);
    table.write("xgroup|create", -5, second, r -> place(r, true));
    table.write("xgroup|setid", -5, second, r -> place(r, false));
    table.write("xgroup|destroy", 4, second, StreamGroupCommands::destroy);
    table.write("xgroup|createconsumer", 5, second, r -> changeReader(r, true));
    table.write("xgroup|delconsumer", 5, second, r -> changeReader(r, false));
    table.write("xack", -4, Keys.ONE, StreamGroupCommands::acknowledge);
    table.read("xpending", -3, Keys.ONE, StreamGroupCommands::pending);
  }

  static ConsumerGroup existing(String key, StreamValue stream, String name, String context) {
    ConsumerGroup group = stream.groups.get(name);
    if (group == null) {
      throw new CommandError(
          "NOGROUP No such key '" + key + "' or consumer group '" + name + "'" + context);
    }
    return group;
  }

  static ConsumerGroup named(String key, StreamValue stream, String name) {
    ConsumerGroup group = stream.groups.get(name);
    if (group == null) {
      throw new CommandError(
          "NOGROUP No such consumer group '" + name + "' for key name '" + key + "'");
    }
    return group;
  }

  static ConsumerGroup.Reader visit(
      Request request, String key, StreamValue stream, ConsumerGroup group, String name) {
    if (!group.readers.containsKey(name)) {
      request.db().announce(key, stream, "xgroup-createconsumer");
    }
    return group.visit(name, request.nowMillis());
  }

  private static StreamValue stream(Request request, String key, boolean mayBeMissing) {
    StreamValue stream = request.db().stream(key);
    StreamCommands.refuseIf(
        !mayBeMissing && !request.db().contains(key),
        "The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use"
            + " the MKSTREAM option to create an empty stream automatically.");
    return stream;
  }

  private static Object place(Request request, boolean creates) {
    String key = request.next();
    String name = request.next();
    String id = request.next();
    boolean makesStream = false;
    long entriesRead = StreamValue.UNKNOWN;
    while (request.hasMore()) {
      if (creates && request.accept("MKSTREAM")) {
        makesStream = true;
      } else if (request.remaining() >= 2 && request.accept("ENTRIESREAD")) {
        entriesRead = request.nextLong();
        StreamCommands.refuseIf(
            entriesRead < StreamValue.UNKNOWN, "value for ENTRIESREAD must be positive or -1");
      } else {
        throw request.subcommandSyntax();
      }
    }
    StreamValue stream = stream(request, key, makesStream);
    ConsumerGroup group = creates ? new ConsumerGroup(StreamId.MIN, 0) : named(key, stream, name);
    group.lastDelivered =
        id.equals("$")
            ? stream.lastId
            : creates ? StreamId.parse(id, 0) : StreamId.parseOrEnd(id, 0);
    group.entriesRead = entriesRead;
    if (creates && stream.groups.putIfAbsent(name, group) != null) {
      throw new CommandError("BUSYGROUP Consumer Group name already exists");
    }
    request.db().save(key, stream, request.name().replace('|', '-'));
    return Reply.OK;
  }

  private static Object destroy(Request request) {
    String key = request.next();
    StreamValue stream = stream(request, key, false);
    boolean existed = stream.groups.remove(request.next()) != null;
    if (existed) {
      request.db().save(key, stream, "xgroup-destroy");
    }
    return existed;
  }

  private static Object changeReader(Request request, boolean creates) {
    String key = request.next();
    StreamValue stream = stream(request, key, false);
    ConsumerGroup group = named(key, stream, request.next());
    String name = request.next();
    ConsumerGroup.Reader reader = group.readers.get(name);
    if (creates && reader == null) {
      visit(request, key, stream, group, name);
    }
    if (creates || reader == null) {
      return creates && reader == null;
    }
    group.readers.remove(name);
    reader.pending.keySet().forEach(group.pending::remove);
    request.db().announce(key, stream, "xgroup-delconsumer");
    return reader.pending.size();
  }

  private static Object acknowledge(Request request) {
    ConsumerGroup group = request.db().stream(request.next()).groups.get(request.next());
    return group == null
        ? 0
        : request.rest().stream().map(id -> StreamId.parse(id, 0)).toList().stream()
            .filter(group::acknowledge)
            .count();
  }

  private static Object pending(Request request) {
    String key = request.next();
    String name = request.next();
    if (!request.hasMore()) {
      return summary(existing(key, request.db().stream(key), name, ""));
    }
    if (request.remaining() < 3 || request.remaining() > 6) {
      throw CommandError.syntax();
    }
    long leastIdle = request.accept("IDLE") ? request.nextLong() : 0;
    List<String> range = request.take(3);
    long count = Numbers.parseLong(range.get(2));
    StreamId from = StreamId.bound(range.get(0), true);
    StreamId to = StreamId.bound(range.get(1), false);
    ConsumerGroup group = existing(key, request.db().stream(key), name, "");
    NavigableMap<StreamId, ConsumerGroup.Pending> pending = group.pending;
    if (request.hasMore()) {
      ConsumerGroup.Reader reader = group.readers.get(request.next());
      pending = reader == null ? new TreeMap<>() : reader.pending;
    }
    List<Object> shown = new ArrayList<>();
    for (Map.Entry<StreamId, ConsumerGroup.Pending> entry :
        pending.tailMap(from, true).entrySet()) {
      if (shown.size() >= count || entry.getKey().isAfter(to)) {
        break;
      }
      long idle = request.nowMillis() - entry.getValue().deliveredAt();
      if (idle >= leastIdle) {
        shown.add(
            List.of(
                entry.getKey().toString(),
                entry.getValue().owner().name,
                idle,
                entry.getValue().deliveries()));
      }
    }
    return shown;
  }

  private static Object summary(ConsumerGroup group) {
    if (group.pending.isEmpty()) {
      return List.of(0, Reply.NIL, Reply.NIL, Reply.NIL_ARRAY);
    }
    return List.of(
        group.pending.size(),
        group.pending.firstKey().toString(),
        group.pending.lastKey().toString(),
        group.readers.values().stream()
            .filter(reader -> !reader.pending.isEmpty())
            .map(reader -> List.of(reader.name, Integer.toString(reader.pending.size())))
            .toList());
  }
}
