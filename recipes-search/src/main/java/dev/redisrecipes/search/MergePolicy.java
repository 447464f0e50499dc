package dev.redisrecipes.search;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Chooses the segments to merge: a run whose first is at most half of the rest, so that a byte is
 * rewritten a logarithmic number of times, and any segment that is a quarter garbage.
 */
final class MergePolicy {
  /** A merge happens in memory, in a fraction of a second. */
  private static final long MOST_BYTES = 16 << 20;

  private static final double MOST_GARBAGE = 0.25;
  private static final int SAMPLES = 16;

  /** The segments from one index up to another. */
  record Run(int from, int to) {
    List<LiveSegment> of(Snapshot snapshot) {
      return snapshot.segments.subList(from, to);
    }
  }

  private MergePolicy() {}

  static List<Run> choose(Snapshot snapshot, Predicate<Segment.Entry> isClaimed) {
    int count = snapshot.segments.size();
    double[] garbage =
        IntStream.range(0, count).mapToDouble(i -> garbageShare(snapshot, i)).toArray();
    long[] sizes = new long[count];
    boolean[] claimed = new boolean[count];
    for (int i = 0; i < count; i++) {
      LiveSegment live = snapshot.segments.get(i);
      sizes[i] =
          Math.max(SegmentFile.PAGE_BYTES / 4, (long) (bytesOf(live.segment) * (1 - garbage[i])));
      claimed[i] = isClaimed.test(live.segment.entry);
    }
    List<Run> runs = new ArrayList<>();
    int from = 0;
    while (from < count) {
      int to = from + 1;
      long rest = 0;
      while (to < count && !claimed[to] && sizes[from] + rest + sizes[to] <= MOST_BYTES) {
        rest += sizes[to++];
      }
      // A run that has reached the most bytes will not grow, so it need not wait to be balanced.
      boolean full = to < count && !claimed[to];
      if (!claimed[from] && (full ? 4 * rest >= sizes[from] : rest >= 2 * sizes[from])) {
        runs.add(new Run(from, to));
        from = to;
      } else {
        if (!claimed[from]
            && garbage[from] + patchedShare(snapshot.segments.get(from)) > MOST_GARBAGE) {
          runs.add(new Run(from, from + 1));
        }
        from++;
      }
    }
    return runs;
  }

  private static long bytesOf(Segment segment) {
    return (long) segment.bytes() + (segment.asOf == 0 ? segment.changeBytes : 0);
  }

  private static double patchedShare(LiveSegment live) {
    return live.patchCount / (4.0 * Math.max(SAMPLES, live.segment.size));
  }

  private static double garbageShare(Snapshot snapshot, int index) {
    LiveSegment live = snapshot.segments.get(index);
    Segment segment = live.segment;
    List<Change> changes = segment.changes;
    int samples = Math.min(SAMPLES, changes.size());
    int spent = 0;
    for (int i = 0; i < samples; i++) {
      spent += snapshot.needs(changes.get(i * (changes.size() / samples)), segment, index) ? 0 : 1;
    }
    double total = (double) bytesOf(segment);
    return (live.deadShare() * (total - segment.changeBytes)
            + (double) spent * segment.changeBytes / Math.max(1, samples))
        / total;
  }
}
