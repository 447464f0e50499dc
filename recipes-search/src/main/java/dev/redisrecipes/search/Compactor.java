package dev.redisrecipes.search;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges a partition's segments, on the threads of its writers. So compaction keeps pace with
 * writing, and needs no process of its own.
 */
final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final Script REPLACE = Script.load(Compactor.class, "replace", Effect.ONCE);
  private static final int MOST_ROUNDS = 3;

  private record Merge(Snapshot snapshot, MergePolicy.Run run, Upload upload) {
    /** The arguments by which a script checks that the merge still applies. */
    void describe(Call call) {
      call.arg(snapshot.latest)
          .arg(
              run.of(snapshot).stream()
                  .map(live -> live.segment.entry.name())
                  .collect(Collectors.joining()));
    }
  }

  private final Partition partition;
  private final Lock planning = new ReentrantLock(true);
  private final AtomicLong roundsEnded = new AtomicLong();

  Compactor(Partition partition) {
    this.partition = partition;
  }

  /**
   * Merges what is due. It leaves that to a thread that is at it already, unless it is {@code
   * urgent}.
   */
  void compact(boolean urgent) {
    try {
      int rounds = 0;
      while (rounds < MOST_ROUNDS && round(urgent && rounds == 0)) {
        rounds++;
      }
    } catch (RecipesException e) {
      // The caller's write has been applied, and must not seem to have failed.
      LOG.warn("Could not compact {}; a later write will", partition.key, e);
    }
  }

  /**
   * Returns whether it dropped documents, which can leave garbage among the changes of other
   * segments.
   */
  private boolean round(boolean waits) {
    long endedBefore = roundsEnded.get();
    if (waits) {
      planning.lock();
    } else if (!planning.tryLock()) {
      return false;
    }
    if (roundsEnded.get() != endedBefore) {
      // The round that this writer waited for has done its work.
      planning.unlock();
      return false;
    }
    List<Merge> large = new ArrayList<>();
    boolean shrank = false;
    try {
      Partition.State state = partition.sync();
      if (state.hasLitter()) {
        Upload.tidy(partition, "");
      }
      Snapshot snapshot = state.snapshot();
      List<Merge> small = new ArrayList<>();
      for (MergePolicy.Run run : MergePolicy.choose(snapshot, state::isClaimed)) {
        Merge merge = new Merge(snapshot, run, new Upload(partition, true));
        shrank |=
            run.of(snapshot).stream().mapToInt(live -> live.deadCount + live.patchCount).sum()
                > Upload.PAGES_A_CALL;
        if (run.of(snapshot).stream()
                .mapToLong(live -> (long) live.segment.bytes() + live.segment.changeBytes)
                .sum()
            < SegmentFile.PAGE_BYTES * Upload.PAGES_A_CALL / 4) {
          small.add(merge);
        } else if (merge.upload().claim(merge::describe)) {
          large.add(merge);
        }
      }
      small.forEach(this::merge);
    } finally {
      roundsEnded.incrementAndGet();
      planning.unlock();
    }
    // Redis keeps others off these runs, so this JVM's other writers can go on merging the rest.
    large.forEach(this::merge);
    return shrank;
  }

  private void merge(Merge merge) {
    Pages pages = new Pages(partition.backend, null);
    for (LiveSegment input : merge.run().of(merge.snapshot())) {
      if (input.liveCount() > 0) {
        pages.want(input.segment, new Segment.Range(0, input.segment.bytes()));
      }
    }
    Optional<Call> replace =
        pages.fetchFrom(partition.key)
            ? merge.upload().send(SegmentMerge.of(merge.snapshot(), merge.run(), pages), REPLACE)
            : Optional.empty();
    replace.ifPresent(merge::describe);
    long outcome = replace.map(call -> partition.backend.run(call).asLong()).orElse(-1L);
    if (outcome < 0) {
      merge.upload().abandon();
    } else if (outcome == 1) {
      Upload.tidy(partition, "");
    }
  }
}
