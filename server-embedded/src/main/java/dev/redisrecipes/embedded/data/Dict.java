package dev.redisrecipes.embedded.data;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A map in order of insertion, which can be scanned by cursor while it changes, and sampled. */
public final class Dict<V> {
  private static final class Entry<V> {
    final String key;
    final int hash;
    final long serial;
    V value;
    long usedAt;
    boolean removed;
    @Nullable Entry<V> nextInBucket;

    Entry(String key, long serial, V value) {
      this.key = key;
      this.hash = key.hashCode();
      this.serial = serial;
      this.value = value;
    }
  }

  // The entries are the table's own nodes, which saves a cache miss at each look-up.
  private @Nullable Entry<V>[] buckets = newBuckets(4);
  // Removed entries stay until they are the majority, which keeps removal O(1) on average.
  private final List<Entry<V>> ordered = new ArrayList<>(0);
  private int size;
  private long lastSerial;
  private int longestText;

  public int size() {
    return size;
  }

  public @Nullable V get(String key) {
    Entry<V> entry = find(key);
    return entry == null ? null : entry.value;
  }

  /** Gets a value, and notes when. */
  public @Nullable V use(String key, long millis) {
    Entry<V> entry = find(key);
    if (entry == null) {
      return null;
    }
    entry.usedAt = millis;
    return entry.value;
  }

  public long usedAt(String key) {
    return requireNonNull(find(key)).usedAt;
  }

  /** Returns whether the key is new. */
  public boolean put(String key, V value) {
    return put(key, value, 0);
  }

  public boolean put(String key, V value, long usedAt) {
    longestText =
        Math.max(
            longestText, Math.max(key.length(), value instanceof String text ? text.length() : 0));
    Entry<V> entry = find(key);
    boolean added = entry == null;
    if (entry == null) {
      if (++size > buckets.length / 2) {
        rehash();
      }
      entry = new Entry<>(key, ++lastSerial, value);
      link(entry);
      ordered.add(entry);
    }
    entry.value = value;
    entry.usedAt = usedAt;
    return added;
  }

  public @Nullable V remove(String key) {
    Entry<V> entry = find(key);
    if (entry == null) {
      return null;
    }
    int bucket = bucketOf(entry.hash);
    Entry<V> before = null;
    for (Entry<V> at = buckets[bucket]; at != null && at != entry; at = at.nextInBucket) {
      before = at;
    }
    if (before == null) {
      buckets[bucket] = entry.nextInBucket;
    } else {
      before.nextInBucket = entry.nextInBucket;
    }
    entry.removed = true;
    if (ordered.size() > 2 * --size) {
      rehash();
    }
    return entry.value;
  }

  private @Nullable Entry<V> find(String key) {
    int hash = key.hashCode();
    Entry<V> entry = buckets[bucketOf(hash)];
    while (entry != null && (entry.hash != hash || !entry.key.equals(key))) {
      entry = entry.nextInBucket;
    }
    return entry;
  }

  private int bucketOf(int hash) {
    return (hash * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(buckets.length - 1);
  }

  private void link(Entry<V> entry) {
    int bucket = bucketOf(entry.hash);
    entry.nextInBucket = buckets[bucket];
    buckets[bucket] = entry;
  }

  /** Forgets the removed entries, and fits the table to the rest. */
  private void rehash() {
    int kept = 0;
    buckets = newBuckets(4 * Integer.highestOneBit(Math.max(1, size)));
    for (int i = 0; i < ordered.size(); i++) {
      Entry<V> entry = ordered.get(i);
      if (!entry.removed) {
        link(entry);
        ordered.set(kept++, entry);
      }
    }
    ordered.subList(kept, ordered.size()).clear();
  }

  @SuppressWarnings("unchecked") // The array never leaves this class.
  private static <V> @Nullable Entry<V>[] newBuckets(int count) {
    return (Entry<V>[]) new Entry<?>[count];
  }

  public List<String> keys() {
    List<String> keys = new ArrayList<>(size());
    forEach((key, value) -> keys.add(key));
    return keys;
  }

  public void forEach(BiConsumer<String, V> action) {
    scan(0, Long.MAX_VALUE, action);
  }

  /** Visits up to {@code count} entries, and returns the next cursor or 0 at the end. */
  public long scan(long cursor, long count, BiConsumer<String, V> action) {
    int at = 0;
    for (int high = ordered.size(); at < high; ) {
      int middle = (at + high) >>> 1;
      if (ordered.get(middle).serial < cursor) {
        at = middle + 1;
      } else {
        high = middle;
      }
    }
    for (long visited = 0; at < ordered.size() && visited < count; at++) {
      Entry<V> entry = ordered.get(at);
      if (!entry.removed) {
        action.accept(entry.key, entry.value);
        visited++;
      }
    }
    return at < ordered.size() ? ordered.get(at).serial : 0;
  }

  /** Random keys: distinct ones for a positive count, and with repeats for a negative one. */
  public List<String> sample(long count) {
    if (size() == 0 || count > size() / 2) {
      List<String> all = keys();
      Collections.shuffle(all);
      return all.subList(0, (int) Math.min(all.size(), Math.abs(count)));
    }
    Collection<String> picked = count < 0 ? new ArrayList<>() : new LinkedHashSet<>();
    while (picked.size() < Math.abs(count)) {
      Entry<V> entry = ordered.get(ThreadLocalRandom.current().nextInt(ordered.size()));
      if (!entry.removed) {
        picked.add(entry.key);
      }
    }
    return List.copyOf(picked);
  }

  /** Whether it has more entries, or has ever had a longer text, than these. */
  boolean outgrows(long mostEntries, long longest) {
    return size() > mostEntries || longestText > longest;
  }

  /** Judges a large map by its first entries. */
  long estimatedBytes(int overhead) {
    LongSummaryStatistics lengths = new LongSummaryStatistics();
    scan(
        0,
        1000,
        (key, value) ->
            lengths.accept(key.length() + (value instanceof String text ? text.length() : 0)));
    return Math.round(size * (overhead + lengths.getAverage()));
  }
}
