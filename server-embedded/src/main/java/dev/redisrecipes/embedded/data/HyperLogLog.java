package dev.redisrecipes.embedded.data;

import dev.redisrecipes.embedded.protocol.CommandError;

/**
 * A HyperLogLog with Redis's hash, precision and estimator (Ertl's), so that both count alike. It
 * is a view of a string, which always has the dense layout: a header, then 16,384 registers of 6
 * bits.
 */
public record HyperLogLog(StringValue stored) {
  private static final int INDEX_BITS = 14;
  private static final int REGISTERS = 1 << INDEX_BITS;
  private static final int RUN_BITS = Long.SIZE - INDEX_BITS;
  private static final int HEADER = 16;
  private static final int LENGTH = HEADER + REGISTERS * 6 / 8;

  public static HyperLogLog empty() {
    StringValue stored = new StringValue("HYLL");
    stored.growTo(LENGTH);
    // Marks the cached count in the header as stale, for a real Redis that is handed these bytes.
    stored.setByte(HEADER - 1, 0x80);
    return new HyperLogLog(stored);
  }

  public static HyperLogLog in(Database db, String key) {
    StringValue stored = db.find(key, StringValue.class);
    if (stored == null) {
      return empty();
    }
    if (stored.length() != LENGTH || !stored.slice(0, 5).equals("HYLL\0")) {
      throw new CommandError("WRONGTYPE Key is not a valid HyperLogLog string value.");
    }
    return new HyperLogLog(stored);
  }

  /** Returns whether the estimate may have changed. */
  public boolean add(String item) {
    long hash = murmur64(item);
    return raise(
        (int) (hash & (REGISTERS - 1)),
        Long.numberOfTrailingZeros((hash >>> INDEX_BITS) | (1L << RUN_BITS)) + 1);
  }

  public void absorb(HyperLogLog other) {
    for (int i = 0; i < REGISTERS; i++) {
      raise(i, other.register(i));
    }
  }

  public long count() {
    int[] histogram = new int[64];
    for (int i = 0; i < REGISTERS; i++) {
      histogram[register(i)]++;
    }
    double sum = REGISTERS * tau(1 - (double) histogram[RUN_BITS + 1] / REGISTERS);
    for (int run = RUN_BITS; run >= 1; run--) {
      sum = (sum + histogram[run]) / 2;
    }
    sum += REGISTERS * sigma((double) histogram[0] / REGISTERS);
    return Math.round(0.5 / Math.log(2) * REGISTERS * REGISTERS / sum);
  }

  private int register(int index) {
    int at = HEADER + index * 6 / 8;
    return ((stored.byteAt(at) | (stored.byteAt(at + 1L) << 8)) >> (index * 6 % 8)) & 63;
  }

  private boolean raise(int index, int run) {
    int old = register(index);
    if (run <= old) {
      return false;
    }
    int at = HEADER + index * 6 / 8;
    int flipped = (old ^ run) << (index * 6 % 8);
    stored.setByte(at, stored.byteAt(at) ^ flipped);
    if (flipped > 0xff) {
      stored.setByte(at + 1, stored.byteAt(at + 1L) ^ (flipped >> 8));
    }
    return true;
  }

  private static double sigma(double share) {
    if (share == 1) {
      return Double.POSITIVE_INFINITY;
    }
    double sum = share;
    double power = share;
    for (double weight = 1, before = -1; sum != before; weight *= 2) {
      power *= power;
      before = sum;
      sum += power * weight;
    }
    return sum;
  }

  private static double tau(double share) {
    if (share == 0 || share == 1) {
      return 0;
    }
    double sum = 1 - share;
    double root = share;
    for (double weight = 0.5, before = -1; sum != before; weight /= 2) {
      root = Math.sqrt(root);
      before = sum;
      sum -= (1 - root) * (1 - root) * weight;
    }
    return sum / 3;
  }

  /** MurmurHash64A. */
  private static long murmur64(String item) {
    long multiplier = 0xc6a4a7935bd1e995L;
    long hash = 0xadc83b19L ^ (item.length() * multiplier);
    for (int at = 0; at < item.length(); at += 8) {
      int size = Math.min(8, item.length() - at);
      long word = 0;
      for (int i = 0; i < size; i++) {
        word |= (long) item.charAt(at + i) << (8 * i);
      }
      if (size == 8) {
        word *= multiplier;
        word = (word ^ (word >>> 47)) * multiplier;
      }
      hash = (hash ^ word) * multiplier;
    }
    hash = (hash ^ (hash >>> 47)) * multiplier;
    return hash ^ (hash >>> 47);
  }
}
