package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Writes, each under an id of its own, and how each of them ended. */
final class Ledger {
  private static final AtomicLong SERIAL = new AtomicLong();

  private final String what;
  private final Set<String> confirmed = ConcurrentHashMap.newKeySet();
  private final Set<String> unknown = ConcurrentHashMap.newKeySet();

  Ledger(String what) {
    this.what = what;
  }

  static String newId() {
    return Long.toString(SERIAL.incrementAndGet());
  }

  /** Records a write, and returns its id if it is confirmed. */
  @CanIgnoreReturnValue
  String write(Consumer<String> write) {
    String id = newId();
    attempt(
        id,
        () -> {
          write.accept(id);
          return true;
        });
    return id;
  }

  /** Records a write that answers false if it was declined. */
  @CanIgnoreReturnValue
  boolean attempt(String id, BooleanSupplier write) {
    try {
      return write.getAsBoolean() && confirmed.add(id);
    } catch (OutcomeUnknownException e) {
      unknown.add(id);
      throw e;
    }
  }

  Set<String> confirmed() {
    return confirmed;
  }

  /** Every write that may have been applied. */
  Set<String> possible() {
    return Sets.union(confirmed, unknown);
  }

  /** For vital writes: each confirmed one is there, none that was refused, and none twice. */
  void assertStoredOnce(Collection<String> found) {
    assertThat(Sets.difference(confirmed, Set.copyOf(found))).as("lost %s", what).isEmpty();
    assertNoneInvented(found);
  }

  /** For writes that a failover may lose: none that was refused is there, and none twice. */
  void assertNoneInvented(Collection<String> found) {
    assertThat(confirmed).as("confirmed %s", what).isNotEmpty();
    Set<String> seen = new HashSet<>();
    assertThat(found.stream().filter(id -> !seen.add(id)).toList())
        .as("%s stored twice", what)
        .isEmpty();
    assertThat(Sets.difference(seen, possible())).as("%s applied although refused", what).isEmpty();
  }

  /** For vital writes that each add one. */
  void assertCounted(long count) {
    assertThat(count)
        .as("count of %s", what)
        .isPositive()
        .isBetween((long) confirmed.size(), (long) possible().size());
  }
}
