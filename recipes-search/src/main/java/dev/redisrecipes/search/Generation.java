package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import java.util.List;

/**
 * One build of an index. It exists for as long as its first partition does: the {@link Catalog}
 * creates and deletes that in the step that names or forgets the generation. The others come into
 * being when they are written to.
 */
final class Generation {
  /** Past this many unmerged commits, writers wait for the compactor. */
  private static final int MOST_BACKLOG = 96;

  private static final int COMMITS_BETWEEN_BULK_MERGES = 64;

  /** A commit's place in its call. A bulk call merges seldom and at its end, which costs least. */
  enum Pace {
    ALONE,
    MORE_FOLLOW,
    LAST
  }

  /** The generation has been dropped, or replaced by a rebuild. */
  static final class Gone extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  final Catalog.Build build;
  final List<Partition> partitions;
  private final List<Compactor> compactors;

  Generation(Backend backend, Catalog.Build build, List<Key> keys) {
    this.build = build;
    partitions = keys.stream().map(key -> new Partition(backend, key)).toList();
    compactors = partitions.stream().map(Compactor::new).toList();
  }

  static int partitionOf(String id, int partitions) {
    return partitions == 1
        ? 0
        : Math.floorMod(Hashing.murmur3_32_fixed().hashString(id, UTF_8).asInt(), partitions);
  }

  /** Applies a commit, and returns how many of its ids were there. */
  long write(int index, Commit commit, Pace pace) {
    Partition partition = partitions.get(index);
    Commit.Outcome outcome = commit.applyTo(partition, index == 0).orElseThrow(Gone::new);
    if (index > 0 && !existsAfterWrite()) {
      // The write may have brought a deleted partition back.
      partition.backend.run(Call.command(Effect.REPEATABLE, "UNLINK").key(partition.key));
      throw new Gone();
    }
    boolean urgent = outcome.backlog() > MOST_BACKLOG;
    boolean due =
        switch (pace) {
          case ALONE -> urgent || outcome.compactionIsDue();
          case MORE_FOLLOW -> outcome.backlog() >= COMMITS_BETWEEN_BULK_MERGES;
          case LAST -> true;
        };
    if (due) {
      compactors.get(index).compact(urgent);
    }
    return outcome.found();
  }

  long size() {
    List<Snapshot> snapshots =
        partitions.stream().map(partition -> partition.sync().snapshot()).toList();
    checkNotGone(snapshots);
    return snapshots.stream()
        .flatMap(snapshot -> snapshot.segments.stream())
        .mapToLong(LiveSegment::liveCount)
        .sum();
  }

  /** An absent partition is an empty one, unless the whole generation is being deleted. */
  void checkNotGone(List<Snapshot> snapshots) {
    if (snapshots.stream().anyMatch(Snapshot::isAbsent) && !exists(Effect.READ)) {
      throw new Gone();
    }
  }

  boolean exists(Effect read) {
    Partition first = partitions.get(0);
    return first.backend.run(Call.command(read, "EXISTS").key(first.key)).asLong() == 1;
  }

  private boolean existsAfterWrite() {
    try {
      return exists(Effect.FRESH_READ);
    } catch (UnavailableException e) {
      throw new OutcomeUnknownException(
          "The write was applied, but perhaps to an index that a rebuild has replaced. "
              + e.getMessage(),
          e);
    }
  }
}
