package dev.redisrecipes.search;

import com.google.common.collect.Sets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A segment with the later changes to its documents applied. It changes only until its {@link
 * Snapshot} is built.
 */
final class LiveSegment {
  final Segment segment;
  final BitSet dead;

  /** For each text field, the words of the live documents, and how many of them have any. */
  final long[] words;

  final int[] docsWithWords;
  int deadCount;
  private long deadBytes;
  private long allBytes;
  int patchCount;
  private final Map<String, Object[]> patched;

  /** The patched columns that no older snapshot shares. */
  private final Set<String> owned = new HashSet<>();

  LiveSegment(Segment segment) {
    this.segment = segment;
    dead = new BitSet();
    words = new long[segment.fields.size()];
    docsWithWords = new int[words.length];
    patched = new HashMap<>();
    for (int doc = 0; doc < segment.size; doc++) {
      count(doc, 1);
      allBytes += segment.roughBytes(doc);
    }
  }

  /** A copy, to apply more changes to. */
  LiveSegment(LiveSegment older) {
    segment = older.segment;
    dead = (BitSet) older.dead.clone();
    words = older.words.clone();
    docsWithWords = older.docsWithWords.clone();
    deadCount = older.deadCount;
    deadBytes = older.deadBytes;
    allBytes = older.allBytes;
    patchCount = older.patchCount;
    patched = new HashMap<>(older.patched);
  }

  int liveCount() {
    return segment.size - deadCount;
  }

  /** About how much of the segment its dead documents take. */
  double deadShare() {
    return (double) deadBytes / Math.max(1, allBytes);
  }

  Object[] column(String key) {
    return patchedOr(key, segment::column);
  }

  /** As {@link #column}, for one use. */
  Object[] unpack(String key) {
    return patchedOr(key, segment::unpack);
  }

  Set<String> columnKeys() {
    return Sets.union(segment.packedColumns.keySet(), patched.keySet());
  }

  int liveAmong(int[] docs) {
    int live = docs.length;
    for (int i = 0; deadCount > 0 && i < docs.length; i++) {
      live -= dead.get(docs[i]) ? 1 : 0;
    }
    return live;
  }

  void apply(int doc, Change change) {
    if (dead.get(doc)) {
      return;
    }
    if (change.deletes()) {
      dead.set(doc);
      deadCount++;
      deadBytes += segment.roughBytes(doc);
      count(doc, -1);
      return;
    }
    patchCount++;
    Attributes patch = new Attributes();
    patch.decode(change.patch().copy());
    patch.values.forEach(
        (key, value) -> {
          if (owned.add(key)) {
            patched.put(key, column(key).clone());
          }
          column(key)[doc] = value;
        });
  }

  private Object[] patchedOr(String key, Function<String, Object[]> original) {
    Object[] column = patched.get(key);
    return column == null ? original.apply(key) : column;
  }

  private void count(int doc, int sign) {
    for (int field = 0; field < words.length; field++) {
      int length = segment.lengths[field][doc];
      words[field] += (long) sign * length;
      docsWithWords[field] += length > 0 ? sign : 0;
    }
  }
}
