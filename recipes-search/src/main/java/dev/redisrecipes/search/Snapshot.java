package dev.redisrecipes.search;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition as it stood after one commit or merge. It is immutable. */
final class Snapshot {
  /** A partition that has no key in Redis. */
  static final Snapshot ABSENT = new Snapshot("", 0, List.of(), null);

  /**
   * The name of that commit or merge. Unlike a version, it does not recur after Redis has lost
   * writes.
   */
  final String latest;

  final long version;
  final List<LiveSegment> segments;
  private final long[] firstVersions;

  /** Builds on an {@code ancestor}, if there is one, and so applies only the changes since. */
  Snapshot(String latest, long version, List<Segment> manifest, @Nullable Snapshot ancestor) {
    this.latest = latest;
    this.version = version;
    LiveSegment[] live = new LiveSegment[manifest.size()];
    firstVersions = new long[live.length];
    long[] applied = new long[live.length];
    boolean[] shared = new boolean[live.length];
    long leastApplied = Long.MAX_VALUE;
    for (int i = 0; i < live.length; i++) {
      Segment segment = manifest.get(i);
      firstVersions[i] = segment.entry.first();
      LiveSegment known = ancestor == null ? null : ancestor.find(segment.entry);
      shared[i] = known != null;
      live[i] = known == null ? new LiveSegment(segment) : known;
      applied[i] = known == null || ancestor == null ? segment.asOf : ancestor.version;
    }
    for (int i = 0; i < live.length; i++) {
      Segment source = manifest.get(i);
      for (int c = 0; source.entry.last() > leastApplied && c < source.changes.size(); c++) {
        Change change = source.changes.get(c);
        int target = indexOf(change);
        int doc =
            target < 0 || source.entry.last() <= applied[target]
                ? -1
                : Arrays.binarySearch(manifest.get(target).numbers, change.number());
        if (doc >= 0) {
          live[target] = shared[target] ? new LiveSegment(live[target]) : live[target];
          shared[target] = false;
          live[target].apply(doc, change);
        }
      }
      leastApplied = Math.min(leastApplied, applied[i]);
    }
    segments = List.of(live);
  }

  boolean isAbsent() {
    return latest.isEmpty();
  }

  @Nullable LiveSegment find(Segment.Entry entry) {
    int index = Arrays.binarySearch(firstVersions, entry.first());
    return index >= 0 && segments.get(index).segment.entry.name().equals(entry.name())
        ? segments.get(index)
        : null;
  }

  /**
   * Whether a change that {@code source} holds is still needed by one of the first {@code count}
   * segments.
   */
  boolean needs(Change change, Segment source, int count) {
    int index = indexOf(change);
    if (index < 0 || index >= count) {
      return false;
    }
    LiveSegment target = segments.get(index);
    int doc = Arrays.binarySearch(target.segment.numbers, change.number());
    return doc >= 0
        && source.entry.last() > target.segment.asOf
        && (change.deletes() || !target.dead.get(doc));
  }

  private int indexOf(Change change) {
    int found = Arrays.binarySearch(firstVersions, change.number() / Segment.NUMBERS_A_COMMIT);
    return found < 0 ? -found - 2 : found;
  }
}
