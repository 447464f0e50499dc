package dev.redisrecipes.locks;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Several {@link DistributedLock}s at once, in any slots: the caller gets all of them or none.
 *
 * <p>Every caller takes them one by one in the order of their names, so multi-locks cannot deadlock
 * however they were listed. A caller keeps the earlier locks while it waits for a later one, and
 * gives them back if it times out, is interrupted or fails. After a crash each is free within one
 * lease. It is not reentrant.
 */
public final class MultiLock {
  private static final int MOST_LOCKS = 10_000;

  private final SortedMap<String, Line> lines;

  private MultiLock(SortedMap<String, Line> lines) {
    this.lines = lines;
  }

  /** The locks of these names, each with a lease of 15 s. A name that is repeated counts once. */
  public static MultiLock of(Recipes recipes, String... names) {
    return of(recipes, Arrays.asList(names));
  }

  /** See {@link #of(Recipes, String...)}. */
  public static MultiLock of(Recipes recipes, Collection<String> names) {
    return builder(recipes, names).build();
  }

  public static Builder builder(Recipes recipes, Collection<String> names) {
    Limits.between(names.size(), 1, MOST_LOCKS, "count of names");
    SortedMap<String, Line> lines = new TreeMap<>();
    names.forEach(name -> lines.put(name, Line.of(recipes, LineKind.LOCK, name, 1, 1)));
    return new Builder(lines);
  }

  /** Waits until it has them all. */
  public MultiLease acquire() throws InterruptedException {
    return tryAcquire(ChronoUnit.FOREVER.getDuration()).orElseThrow();
  }

  /** Takes them all if each is free. */
  public Optional<MultiLease> tryAcquire() {
    return takeAll(Line::tryAcquire);
  }

  /** Waits up to {@code wait} in all. */
  public Optional<MultiLease> tryAcquire(Duration wait) throws InterruptedException {
    long deadline = System.nanoTime() + Limits.waitNanos(wait);
    return takeAll(line -> line.tryAcquire(Duration.ofNanos(deadline - System.nanoTime())));
  }

  private interface Taking<E extends Exception> {
    Optional<Lease> take(Line line) throws E;
  }

  private <E extends Exception> Optional<MultiLease> takeAll(Taking<E> taking) throws E {
    while (true) {
      Map<String, Lease> leases = new LinkedHashMap<>();
      MultiLease all = new MultiLease(leases);
      boolean complete = false;
      try {
        for (Map.Entry<String, Line> lock : lines.entrySet()) {
          Optional<Lease> lease = taking.take(lock.getValue());
          if (lease.isEmpty()) {
            return Optional.empty();
          }
          leases.put(lock.getKey(), lease.get());
        }
        // An earlier lease may have been lost during the wait for a later one.
        complete = all.isHeld();
        if (complete) {
          return Optional.of(all);
        }
      } finally {
        if (!complete) {
          all.close();
        }
      }
    }
  }

  /** The settings of a handle. */
  public static final class Builder {
    private final SortedMap<String, Line> lines;

    private Builder(SortedMap<String, Line> lines) {
      this.lines = lines;
    }

    /** See {@link DistributedLock.Builder#lease}. */
    public Builder lease(Duration lease) {
      lines.replaceAll((name, line) -> line.withLease(lease));
      return this;
    }

    public MultiLock build() {
      return new MultiLock(new TreeMap<>(lines));
    }
  }
}
