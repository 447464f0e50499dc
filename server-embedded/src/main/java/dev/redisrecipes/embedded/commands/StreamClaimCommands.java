package dev.redisrecipes.embedded.commands;

import static java.util.Objects.requireNonNullElse;

import dev.redisrecipes.embedded.data.ConsumerGroup;
import dev.redisrecipes.embedded.data.ConsumerGroup.Pending;
import dev.redisrecipes.embedded.data.StreamId;
import dev.redisrecipes.embedded.data.StreamValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One {@code XCLAIM} or {@code XAUTOCLAIM}, which takes pending entries over from other readers.
 */
final class StreamClaimCommands {
  private final Request request;
  private final String key;
  private final String groupName;
  private final String readerName;
  private final List<Object> claimed = new ArrayList<>();
  private long leastIdle;
  private long deliveredAt;
  private long deliveries = -1;
  private boolean idsOnly;
  private boolean forces;

  private StreamClaimCommands(Request request) {
    this.request = request;
    this.key = request.next();
    this.groupName = request.next();
    this.readerName = request.next();
    this.deliveredAt = request.nowMillis();
  }

  static void addTo(CommandTable table) {
    table.write("xclaim", -6, Keys.ONE, r -> new StreamClaimCommands(r).claimListed());
    table.write("xautoclaim", -6, Keys.ONE, r -> new StreamClaimCommands(r).claimIdle());
  }

  private Object claimListed() {
    StreamValue stream = request.db().stream(key);
    ConsumerGroup group = StreamGroupCommands.existing(key, stream, groupName, "");
    leastIdle = number("min-idle-time argument for XCLAIM");
    List<StreamId> ids = new ArrayList<>();
    while (request.hasMore() && isId(request.peek())) {
      ids.add(StreamId.parse(request.next(), 0));
    }
    StreamId lastId = StreamId.MIN;
    while (request.hasMore()) {
      String word = request.next();
      String option = word.toUpperCase(Locale.ROOT);
      switch (request.hasMore() || option.matches("FORCE|JUSTID") ? option : "") {
        case "FORCE" -> forces = true;
        case "JUSTID" -> idsOnly = true;
        case "IDLE" ->
            deliveredAt = request.nowMillis() - number("IDLE option argument for XCLAIM");
        case "TIME" -> deliveredAt = number("TIME option argument for XCLAIM");
        case "RETRYCOUNT" -> deliveries = number("RETRYCOUNT option argument for XCLAIM");
        case "LASTID" -> lastId = StreamId.parse(request.next(), 0);
        default -> throw new CommandError("ERR Unrecognized XCLAIM option '" + word + "'");
      }
    }
    group.lastDelivered = lastId.isAfter(group.lastDelivered) ? lastId : group.lastDelivered;
    deliveredAt =
        deliveredAt < 0 ? request.nowMillis() : Math.min(deliveredAt, request.nowMillis());
    ConsumerGroup.Reader reader =
        StreamGroupCommands.visit(request, key, stream, group, readerName);
    ids.forEach(id -> claim(stream, group, reader, id));
    return claimed;
  }

  private Object claimIdle() {
    leastIdle = number("min-idle-time argument for XAUTOCLAIM");
    StreamId from = StreamId.bound(request.next(), true);
    long count = 100;
    while (request.hasMore()) {
      if (request.either("COUNT", "JUSTID")) {
        count = request.nextAtLeast(1, "ERR COUNT must be > 0");
      } else {
        idsOnly = true;
      }
      StreamCommands.refuseIf(count > Long.MAX_VALUE / 16, "COUNT must be > 0");
    }
    StreamValue stream = request.db().stream(key);
    ConsumerGroup group = StreamGroupCommands.existing(key, stream, groupName, "");
    ConsumerGroup.Reader reader =
        StreamGroupCommands.visit(request, key, stream, group, readerName);
    List<String> deleted = new ArrayList<>();
    StreamId id = group.pending.ceilingKey(from);
    for (long looked = 0;
        id != null && looked < 10 * count && claimed.size() + deleted.size() < count;
        looked++) {
      if (!stream.entries.containsKey(id)) {
        deleted.add(id.toString());
      }
      claim(stream, group, reader, id);
      id = group.pending.higherKey(id);
    }
    return List.of(requireNonNullElse(id, StreamId.MIN).toString(), claimed, deleted);
  }

  private void claim(
      StreamValue stream, ConsumerGroup group, ConsumerGroup.Reader reader, StreamId id) {
    List<String> fields = stream.entries.get(id);
    Pending old = group.pending.get(id);
    if (fields == null) {
      group.acknowledge(id);
    } else if (old == null ? forces : request.nowMillis() - old.deliveredAt() >= leastIdle) {
      long counted = (old == null ? 1 : old.deliveries()) + (idsOnly ? 0 : 1);
      group.assign(id, new Pending(reader, deliveredAt, deliveries >= 0 ? deliveries : counted));
      reader.activeAt = request.nowMillis();
      claimed.add(idsOnly ? id.toString() : StreamCommands.show(id, fields));
    }
  }

  private long number(String what) {
    return Numbers.parseLong(request.next(), "ERR Invalid " + what);
  }

  private static boolean isId(String word) {
    try {
      return StreamId.parse(word, 0).compareTo(StreamId.MIN) >= 0;
    } catch (CommandError notAnId) {
      return false;
    }
  }
}
