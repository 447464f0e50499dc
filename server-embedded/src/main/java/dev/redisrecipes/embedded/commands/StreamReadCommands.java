package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.ConsumerGroup;
import dev.redisrecipes.embedded.data.StreamId;
import dev.redisrecipes.embedded.data.StreamValue;
import dev.redisrecipes.embedded.engine.Blocking;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One {@code XREAD} or {@code XREADGROUP}. */
final class StreamReadCommands {
  /** A stream, and the id to read after; null for what its group has not yet been given. */
  private record Position(String key, @Nullable StreamId after) {}

  private final Request request;
  private final boolean inGroup;
  private final List<Position> positions = new ArrayList<>();
  private List<String> groupAndReader = List.of();
  private long count = Long.MAX_VALUE;
  private long timeout = -1;
  private boolean noAck;

  private StreamReadCommands(Request request, boolean inGroup) {
    this.request = request;
    this.inGroup = inGroup;
  }

  static void addTo(CommandTable table) {
    Keys streams = Keys.NONE.andAfter("STREAMS");
    table.add(
        "xread",
        -4,
        streams,
        r -> new StreamReadCommands(r, false).run(),
        Flag.READONLY,
        Flag.BLOCKING);
    table.blocking("xreadgroup", -7, streams, r -> new StreamReadCommands(r, true).run());
  }

  private Object run() {
    while (request.remaining() < 2 || !request.accept("STREAMS")) {
      readOption();
    }
    StreamCommands.refuseIf(
        request.remaining() % 2 != 0,
        "Unbalanced '"
            + request.name()
            + "' list of streams: for each stream key an ID or '"
            + (inGroup ? '>' : '$')
            + "' must be specified.");
    StreamCommands.refuseIf(
        inGroup && groupAndReader.isEmpty(), "Missing GROUP option for XREADGROUP");
    for (String key : request.take(request.remaining() / 2)) {
      positions.add(position(key, request.next()));
    }
    return read();
  }

  private void readOption() {
    String option = request.option();
    if (option.equals("BLOCK")) {
      StreamCommands.refuseIf(
          request.isFromScript(),
          request.nameAsSent() + " command is not allowed with BLOCK option from scripts");
      timeout = ServerCommands.timeoutMillis(request);
    } else if (option.equals("COUNT")) {
      long given = request.nextLong();
      count = given > 0 ? given : Long.MAX_VALUE;
    } else if (option.equals("NOACK") || (option.equals("GROUP") && request.remaining() >= 2)) {
      StreamCommands.refuseIf(
          !inGroup,
          "The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
      noAck |= option.equals("NOACK");
      groupAndReader = option.equals("GROUP") ? request.take(2) : groupAndReader;
    } else {
      throw CommandError.syntax();
    }
  }

  private Position position(String key, String id) {
    StreamValue stream = request.db().stream(key);
    if (inGroup) {
      group(key, stream);
    }
    StreamCommands.refuseIf(
        inGroup && id.equals("$"),
        "The $ ID is meaningless in the context of XREADGROUP: you want to read the history of this"
            + " consumer by specifying a proper ID, or use the > ID to get new messages. The $ ID"
            + " would just return an empty result set.");
    StreamCommands.refuseIf(
        !inGroup && id.equals(">"),
        "The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer>"
            + " option.");
    return new Position(
        key, id.equals(">") ? null : id.equals("$") ? stream.lastId : StreamId.parse(id, 0));
  }

  private ConsumerGroup group(String key, StreamValue stream) {
    return StreamGroupCommands.existing(
        key, stream, groupAndReader.get(0), " in XREADGROUP with GROUP option");
  }

  private Object read() {
    List<Object> found = new ArrayList<>();
    for (Position position : positions) {
      StreamValue stream = request.db().stream(position.key());
      List<Object> entries =
          inGroup
              ? deliver(position, stream)
              : StreamCommands.show(stream.entries.tailMap(position.after(), false), count);
      if (!entries.isEmpty() || (inGroup && position.after() != null)) {
        Collections.addAll(found, position.key(), entries);
      }
    }
    if (!found.isEmpty()) {
      return new Reply.NestedMapping(found);
    }
    return timeout < 0
        ? Reply.NIL_ARRAY
        : new Blocking.Wait(
            positions.stream().map(Position::key).toList(),
            timeout,
            Reply.NIL_ARRAY,
            Reply.NIL_ARRAY,
            this::readAgain);
  }

  /** A plain reader goes on waiting when its key becomes something else. */
  private Object readAgain() {
    boolean otherType =
        positions.stream()
            .map(position -> request.db().values().get(position.key()))
            .anyMatch(value -> value != null && !(value instanceof StreamValue));
    return otherType && !inGroup ? new Blocking.Wait(List.of(), 0, Reply.NIL, Reply.NIL) : read();
  }

  private List<Object> deliver(Position position, StreamValue stream) {
    ConsumerGroup group = group(position.key(), stream);
    ConsumerGroup.Reader reader =
        StreamGroupCommands.visit(request, position.key(), stream, group, groupAndReader.get(1));
    List<Object> shown = new ArrayList<>();
    if (position.after() != null) {
      for (Map.Entry<StreamId, ConsumerGroup.Pending> pending :
          StreamCommands.firstOf(reader.pending.tailMap(position.after(), false), count)) {
        List<String> fields = stream.entries.get(pending.getKey());
        shown.add(StreamCommands.show(pending.getKey(), fields));
        if (fields != null) {
          group.assign(
              pending.getKey(),
              new ConsumerGroup.Pending(
                  reader, request.nowMillis(), pending.getValue().deliveries() + 1));
        }
      }
      return shown;
    }
    for (Map.Entry<StreamId, List<String>> entry :
        StreamCommands.firstOf(stream.entries.tailMap(group.lastDelivered, false), count)) {
      group.advanceTo(entry.getKey(), stream);
      shown.add(StreamCommands.show(entry.getKey(), entry.getValue()));
      if (!noAck) {
        group.assign(entry.getKey(), new ConsumerGroup.Pending(reader, request.nowMillis(), 1));
        reader.activeAt = request.nowMillis();
      }
    }
    return shown;
  }
}
