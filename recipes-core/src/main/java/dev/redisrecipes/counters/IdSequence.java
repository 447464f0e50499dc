package dev.redisrecipes.counters;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Script;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

/**
 * Unique ids across processes. A client reserves a block at a time, so most calls touch no network.
 *
 * <ul>
 *   <li><b>Never twice.</b> A block is confirmed by a replica before any of its ids is issued. It
 *       also starts after the server's time in microseconds, so a Redis that has lost writes still
 *       repeats none, unless its clock is set back or ids were reserved faster than a million a
 *       second.
 *   <li><b>Order.</b> A client's single ids rise. Those of different clients interleave, and there
 *       are gaps.
 *   <li><b>Failures.</b> A lost reply is retried, and only wastes a block.
 *   <li><b>Slots.</b> A sequence is one key with no TTL. Keep the handle, since its block goes with
 *       it.
 * </ul>
 */
public final class IdSequence {
  private static final Script RESERVE =
      Script.load(IdSequence.class, "reserve-ids", Effect.CONFIRMED);

  private record Block(AtomicLong left, long last) {}

  /** What a client's handles with equal settings share. */
  private static final class Reserve {
    final ReentrantLock refilling = new ReentrantLock();
    volatile Block block = new Block(new AtomicLong(), -1);
  }

  private final Backend backend;
  private final Key key;
  private final int blockSize;
  private final OptionalLong first;
  private final Reserve reserve;

  private IdSequence(Builder builder) {
    this.backend = builder.backend;
    this.key = builder.key;
    this.blockSize = builder.blockSize;
    this.first = builder.first;
    this.reserve = backend.shared(List.of(IdSequence.class, key, blockSize, first), Reserve::new);
  }

  /**
   * The sequence of this name, in blocks of 1,000. Its ids have 16 digits, and are exact in
   * JavaScript.
   */
  public static IdSequence of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  public long next() {
    while (true) {
      Block block = reserve.block;
      long left = block.left().decrementAndGet();
      if (left >= 0) {
        return block.last() - left;
      }
      refill(block);
    }
  }

  /** Up to a million consecutive ids, from a reservation of their own. */
  public LongStream next(int count) {
    long last = reserve((int) Limits.between(count, 1, 1_000_000, "count"));
    return LongStream.rangeClosed(last - count + 1, last);
  }

  private void refill(Block spent) {
    if (!Uninterruptibles.tryLockUninterruptibly(reserve.refilling, backend.timeLimit())) {
      throw new UnavailableException("No block of " + key + " was reserved in time.", null);
    }
    try {
      if (reserve.block.last() == spent.last()) {
        reserve.block = new Block(new AtomicLong(blockSize), reserve(blockSize));
      }
    } finally {
      reserve.refilling.unlock();
    }
  }

  private long reserve(int count) {
    long floor = Math.max(first.orElse(0) - 1, reserve.block.last());
    return backend.run(RESERVE.call(key).arg(count).arg(floor).arg(first.isEmpty())).asLong();
  }

  /**
   * The settings of a handle. Handles of one name may differ in them, and still never issue the
   * same id.
   */
  public static final class Builder {
    private final Backend backend;
    private final Key key;
    private int blockSize = 1000;
    private OptionalLong first = OptionalLong.empty();

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.key = backend.key("ids", name);
    }

    /** How many ids a client reserves at once: 1 to 1,000,000, and 1,000 by default. */
    public Builder blockSize(int blockSize) {
      this.blockSize = (int) Limits.between(blockSize, 1, 1_000_000, "block size");
      return this;
    }

    /**
     * Short, dense ids from this one up, which do not follow the clock. They are unique only while
     * Redis keeps its data.
     */
    public Builder startAt(long first) {
      this.first = OptionalLong.of(Limits.between(first, 0, Long.MAX_VALUE, "first id"));
      return this;
    }

    public IdSequence build() {
      return new IdSequence(this);
    }
  }
}
