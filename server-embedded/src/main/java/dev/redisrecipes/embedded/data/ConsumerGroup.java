package dev.redisrecipes.embedded.data;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A stream's readers that share its entries, and what each has yet to acknowledge. */
public final class ConsumerGroup {
  /** A reader. */
  public static final class Reader {
    public final String name;
    public final NavigableMap<StreamId, Pending> pending = new TreeMap<>();
    public long seenAt;

    /** When it last got an entry, or -1. */
    public long activeAt = -1;

    Reader(String name) {
      this.name = name;
    }
  }

  /** An entry that was delivered and not acknowledged. */
  public record Pending(Reader owner, long deliveredAt, long deliveries) {}

  public final NavigableMap<String, Reader> readers = new TreeMap<>();
  public final NavigableMap<StreamId, Pending> pending = new TreeMap<>();
  public StreamId lastDelivered;
  public long entriesRead;

  public ConsumerGroup(StreamId lastDelivered, long entriesRead) {
    this.lastDelivered = lastDelivered;
    this.entriesRead = entriesRead;
  }

  /** Finds or makes a reader, and notes that it has been seen. */
  public Reader visit(String name, long nowMillis) {
    Reader reader = readers.computeIfAbsent(name, Reader::new);
    reader.seenAt = nowMillis;
    return reader;
  }

  public void assign(StreamId id, Pending delivery) {
    acknowledge(id);
    pending.put(id, delivery);
    delivery.owner().pending.put(id, delivery);
  }

  public boolean acknowledge(StreamId id) {
    Pending delivery = pending.remove(id);
    return delivery != null && delivery.owner().pending.remove(id) != null;
  }

  /** Moves on to an entry that is being delivered for the first time. */
  public void advanceTo(StreamId id, StreamValue stream) {
    entriesRead =
        entriesRead != StreamValue.UNKNOWN
                && !stream.firstId().isAfter(lastDelivered)
                && !stream.hasGapsFrom(lastDelivered)
            ? entriesRead + 1
            : stream.addedUpTo(id);
    lastDelivered = id;
  }

  /** How many entries wait to be delivered, where that can be told. */
  public @Nullable Long lag(StreamValue stream) {
    long read =
        entriesRead != StreamValue.UNKNOWN && !stream.hasGapsFrom(lastDelivered)
            ? entriesRead
            : stream.addedUpTo(lastDelivered);
    if (stream.entries.isEmpty()
        || (stream.firstId().isAfter(lastDelivered)
            && stream.firstId().isAfter(stream.maxDeletedId))) {
      return (long) stream.entries.size();
    }
    return read == StreamValue.UNKNOWN ? null : stream.entriesAdded - read;
  }

  ConsumerGroup copy() {
    ConsumerGroup copy = new ConsumerGroup(lastDelivered, entriesRead);
    for (Reader reader : readers.values()) {
      Reader twin = copy.visit(reader.name, reader.seenAt);
      twin.activeAt = reader.activeAt;
      reader.pending.forEach(
          (id, delivery) ->
              copy.assign(id, new Pending(twin, delivery.deliveredAt(), delivery.deliveries())));
    }
    return copy;
  }
}
