package dev.redisrecipes.proof.work;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The spans in which holders believed that they held something with this many permits. */
final class Holds {
  private record Hold(int permits, long token, long from, long to) {}

  private final int limit;
  private final Queue<Hold> holds = new ConcurrentLinkedQueue<>();

  Holds(int limit) {
    this.limit = limit;
  }

  /** Holds for a moment, and now and then long enough for a fault to strike meanwhile. */
  void hold(int permits, long token, BooleanSupplier isHeld, Random random) {
    long from = System.nanoTime();
    long nanos = MILLISECONDS.toNanos(random.nextInt(30) == 0 ? 1_500 : random.nextInt(20));
    long to = from;
    for (long now = from;
        (to == from || now - from <= nanos) && isHeld.getAsBoolean();
        now = System.nanoTime()) {
      to = now + 1;
      LockSupport.parkNanos(MILLISECONDS.toNanos(2));
    }
    if (to != from) {
      holds.add(new Hold(permits, token, from, to));
    }
  }

  void assertExclusive(String what) {
    assertThat(holds).as("holds of %s", what).isNotEmpty();
    List<Hold> open = new ArrayList<>();
    long lastSoleToken = 0;
    for (Hold hold : holds.stream().sorted(Comparator.comparingLong(Hold::from)).toList()) {
      open.removeIf(earlier -> earlier.to() <= hold.from());
      open.add(hold);
      assertThat(open.stream().mapToInt(Hold::permits).sum())
          .as("permits of %s in %s", what, open)
          .isLessThanOrEqualTo(limit);
      assertThat(hold.token()).as("token of %s", what).isGreaterThan(lastSoleToken);
      if (hold.permits() == limit) {
        lastSoleToken = hold.token();
      }
    }
  }
}
