package dev.redisrecipes.locks;

import dev.redisrecipes.Recipes;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * A lock that readers share and a writer has alone.
 *
 * <p>Readers and writers stand in one line, so neither starves: a reader that arrives after a
 * waiting writer waits for it. Both sides are a {@link DistributedLock}, with all its guarantees,
 * in one key in one slot.
 *
 * <p>In the reentrant forms a thread that writes may also read, and the write lock is then kept
 * until it has ended both holds. A thread that reads and asks to write gets an {@link
 * IllegalStateException}, where it would wait for itself.
 */
public final class DistributedReadWriteLock {
  /** A reader weighs 1, and a writer as much as the line admits. */
  private static final int EVERYTHING = Integer.MAX_VALUE;

  private final DistributedLock readLock;
  private final DistributedLock writeLock;

  private DistributedReadWriteLock(Line readers) {
    readLock = new DistributedLock(readers);
    writeLock = new DistributedLock(readers.withWeight(EVERYTHING));
  }

  /**
   * The read-write lock of this name, with a lease of 15 s. It is apart from the plain lock of that
   * name.
   */
  public static DistributedReadWriteLock of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(Line.of(recipes, LineKind.READ_WRITE, name, 1, EVERYTHING));
  }

  public DistributedLock readLock() {
    return readLock;
  }

  public DistributedLock writeLock() {
    return writeLock;
  }

  /** Both sides as reentrant {@link Lock}s. */
  public ReadWriteLock asReadWriteLock() {
    return new View(readLock.asLock(), writeLock.asLock());
  }

  private record View(Lock readLock, Lock writeLock) implements ReadWriteLock {}

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private Line line;

    private Builder(Line line) {
      this.line = line;
    }

    /** See {@link DistributedLock.Builder#lease}. */
    public Builder lease(Duration lease) {
      line = line.withLease(lease);
      return this;
    }

    /** See {@link DistributedLock.Builder#longestHold}. */
    public Builder longestHold(Duration longestHold) {
      line = line.withLongestHold(longestHold);
      return this;
    }

    public DistributedReadWriteLock build() {
      return new DistributedReadWriteLock(line);
    }
  }
}
