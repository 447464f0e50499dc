package dev.redisrecipes.embedded.data;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A stream. It remembers how Redis would pack its entries, since approximate trimming drops whole
 * packs.
 */
public final class StreamValue implements Value {
  /** A count of entries that cannot be worked out. */
  public static final long UNKNOWN = -1;

  private static final class Pack {
    StreamId last = StreamId.MIN;
    long added;
    long bytes;
    long live;
  }

  public final NavigableMap<StreamId, List<String>> entries = new TreeMap<>();
  public final NavigableMap<String, ConsumerGroup> groups = new TreeMap<>();
  public StreamId lastId = StreamId.MIN;
  public StreamId maxDeletedId = StreamId.MIN;
  public long entriesAdded;
  private final NavigableMap<StreamId, Pack> packsByFirstId = new TreeMap<>();

  public StreamId firstId() {
    return entries.isEmpty() ? StreamId.MIN : entries.firstKey();
  }

  public int packCount() {
    return packsByFirstId.size();
  }

  public NavigableMap<StreamId, List<String>> range(StreamId from, StreamId to) {
    return from.isAfter(to)
        ? Collections.emptyNavigableMap()
        : entries.subMap(from, true, to, true);
  }

  /** A limit of 0 is none. */
  public void append(StreamId id, List<String> fields, long packEntries, long packBytes) {
    long bytes = fields.stream().mapToLong(String::length).sum();
    Pack pack = packsByFirstId.isEmpty() ? null : packsByFirstId.lastEntry().getValue();
    if (pack == null
        || (packEntries > 0 && pack.added >= packEntries)
        || (packBytes > 0 && pack.bytes + bytes >= packBytes)) {
      pack = new Pack();
      packsByFirstId.put(id, pack);
    }
    pack.last = id;
    pack.added++;
    pack.live++;
    pack.bytes += bytes + 10;
    entries.put(id, List.copyOf(fields));
    lastId = id;
    entriesAdded++;
  }

  public boolean delete(StreamId id) {
    if (!remove(id)) {
      return false;
    }
    maxDeletedId = id.isAfter(maxDeletedId) ? id : maxDeletedId;
    return true;
  }

  /**
   * Removes the oldest entries while there are over {@code maxLength} or they are before {@code
   * minId}.
   */
  public long trim(long maxLength, StreamId minId, boolean wholePacksOnly, long mostRemoved) {
    long removed = 0;
    while (!entries.isEmpty()) {
      Pack pack = packsByFirstId.firstEntry().getValue();
      long count = wholePacksOnly ? pack.live : 1;
      boolean unwanted =
          entries.size() - count >= maxLength
              || minId.isAfter(wholePacksOnly ? pack.last : entries.firstKey());
      if (!unwanted || removed + count > mostRemoved) {
        break;
      }
      for (long i = 0; i < count; i++) {
        remove(entries.firstKey());
      }
      removed += count;
    }
    return removed;
  }

  /** Whether an entry at or after this id, may have been deleted. */
  public boolean hasGapsFrom(StreamId id) {
    return !entries.isEmpty() && !maxDeletedId.equals(StreamId.MIN) && !id.isAfter(maxDeletedId);
  }

  /** How many entries had ever been added up to this id, where that can be told. */
  public long addedUpTo(StreamId id) {
    if (entriesAdded == 0 || id.equals(lastId) || (entries.isEmpty() && lastId.isAfter(id))) {
      return entriesAdded;
    }
    boolean unbroken = maxDeletedId.equals(StreamId.MIN) || firstId().isAfter(maxDeletedId);
    if (id.isAfter(lastId) || !unbroken || id.isAfter(firstId())) {
      return UNKNOWN;
    }
    return entriesAdded - entries.size() + (id.equals(firstId()) ? 1 : 0);
  }

  private boolean remove(StreamId id) {
    if (entries.remove(id) == null) {
      return false;
    }
    Map.Entry<StreamId, Pack> pack = requireNonNull(packsByFirstId.floorEntry(id));
    if (--pack.getValue().live == 0) {
      packsByFirstId.remove(pack.getKey());
    }
    return true;
  }

  @Override
  public String type() {
    return "stream";
  }

  @Override
  public String encoding() {
    return "stream";
  }

  @Override
  public boolean isDrained() {
    return false;
  }

  @Override
  public Value copy() {
    StreamValue copy = new StreamValue();
    entries.forEach((id, fields) -> copy.append(id, fields, 100, 4096));
    groups.forEach((name, group) -> copy.groups.put(name, group.copy()));
    copy.lastId = lastId;
    copy.maxDeletedId = maxDeletedId;
    copy.entriesAdded = entriesAdded;
    return copy;
  }

  @Override
  public long estimatedBytes() {
    return packsByFirstId.values().stream().mapToLong(pack -> pack.bytes).sum();
  }
}
