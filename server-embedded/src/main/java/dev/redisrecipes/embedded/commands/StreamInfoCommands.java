package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.ConsumerGroup;
import dev.redisrecipes.embedded.data.StreamId;
import dev.redisrecipes.embedded.data.StreamValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** {@code XINFO}. */
final class StreamInfoCommands {
  private StreamInfoCommands() {}

  static void addTo(CommandTable table) {
    Keys second = Keys.range(2, 2);
    table.read("xinfo|stream", -3, second, StreamInfoCommands::describeStream);
    table.read("xinfo|groups", 3, second, StreamInfoCommands::describeGroups);
    table.read("xinfo|consumers", 4, second, StreamInfoCommands::describeReaders);
  }

  private static StreamValue stream(Request request, String key) {
    StreamCommands.refuseIf(!request.db().contains(key), "no such key");
    return request.db().stream(key);
  }

  private static Reply map(Object... keysAndValues) {
    return new Reply.Mapping(List.of(keysAndValues));
  }

  private static Object known(long count) {
    return count == StreamValue.UNKNOWN ? Reply.NIL : count;
  }

  private static Object describeGroups(Request request) {
    StreamValue stream = stream(request, request.next());
    List<Reply> groups = new ArrayList<>();
    stream.groups.forEach(
        (name, group) ->
            groups.add(
                map(
                    "name",
                    name,
                    "consumers",
                    group.readers.size(),
                    "pending",
                    group.pending.size(),
                    "last-delivered-id",
                    group.lastDelivered.toString(),
                    "entries-read",
                    known(group.entriesRead),
                    "lag",
                    Reply.orNil(group.lag(stream)))));
    return groups;
  }

  private static Object describeReaders(Request request) {
    String key = request.next();
    long now = request.nowMillis();
    return StreamGroupCommands.named(key, stream(request, key), request.next())
        .readers
        .values()
        .stream()
        .map(
            reader ->
                map(
                    "name",
                    reader.name,
                    "pending",
                    reader.pending.size(),
                    "idle",
                    now - reader.seenAt,
                    "inactive",
                    reader.activeAt < 0 ? -1 : now - reader.activeAt))
        .toList();
  }

  private static Object describeStream(Request request) {
    StreamValue stream = stream(request, request.next());
    boolean full = request.accept("FULL");
    long count =
        full && request.remaining() == 2 && request.accept("COUNT") ? request.nextLong() : 10;
    if (request.hasMore()) {
      throw request.subcommandSyntax();
    }
    long most = count == 0 ? Long.MAX_VALUE : count < 0 ? 10 : count;
    List<Object> fields =
        new ArrayList<>(
            List.of(
                "length",
                stream.entries.size(),
                "radix-tree-keys",
                stream.packCount(),
                "radix-tree-nodes",
                stream.packCount() + 1,
                "last-generated-id",
                stream.lastId.toString(),
                "max-deleted-entry-id",
                stream.maxDeletedId.toString(),
                "entries-added",
                stream.entriesAdded,
                "recorded-first-entry-id",
                stream.firstId().toString()));
    if (full) {
      Collections.addAll(
          fields,
          "entries",
          StreamCommands.show(stream.entries, most),
          "groups",
          stream.groups.entrySet().stream()
              .map(group -> inFull(group.getKey(), group.getValue(), stream, most))
              .toList());
    } else {
      Collections.addAll(
          fields,
          "groups",
          stream.groups.size(),
          "first-entry",
          first(stream.entries),
          "last-entry",
          first(stream.entries.descendingMap()));
    }
    return new Reply.Mapping(fields);
  }

  private static Object first(Map<StreamId, List<String>> entries) {
    return entries.isEmpty() ? Reply.NIL : StreamCommands.show(entries, 1).get(0);
  }

  private static Reply inFull(String name, ConsumerGroup group, StreamValue stream, long most) {
    return map(
        "name",
        name,
        "last-delivered-id",
        group.lastDelivered.toString(),
        "entries-read",
        known(group.entriesRead),
        "lag",
        Reply.orNil(group.lag(stream)),
        "pel-count",
        group.pending.size(),
        "pending",
        StreamCommands.firstOf(group.pending, most).stream()
            .map(
                p ->
                    List.of(
                        p.getKey().toString(),
                        p.getValue().owner().name,
                        p.getValue().deliveredAt(),
                        p.getValue().deliveries()))
            .toList(),
        "consumers",
        group.readers.values().stream().map(reader -> inFull(reader, most)).toList());
  }

  private static Reply inFull(ConsumerGroup.Reader reader, long most) {
    return map(
        "name",
        reader.name,
        "seen-time",
        reader.seenAt,
        "active-time",
        reader.activeAt,
        "pel-count",
        reader.pending.size(),
        "pending",
        StreamCommands.firstOf(reader.pending, most).stream()
            .map(
                p ->
                    List.of(
                        p.getKey().toString(),
                        p.getValue().deliveredAt(),
                        p.getValue().deliveries()))
            .toList());
  }
}
