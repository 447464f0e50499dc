package dev.redisrecipes.counters;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The union of HyperLogLogs as Redis stores them, worked out here. One {@code PFCOUNT} over a year
 * of them would keep Redis busy for too long, and merging them there in steps would be a write.
 */
final class SketchUnion {
  private static final int REGISTERS = 1 << 14;
  private static final int HEADER = 16;
  private static final int ENCODING_AT = 4;
  private static final int LONGEST_RUN = 51;

  private final int[] registers = new int[REGISTERS];

  void add(byte[] sketch) {
    if (sketch[ENCODING_AT] == 0) {
      addDense(sketch);
    } else {
      addSparse(sketch);
    }
  }

  /**
   * Ertl's estimator, which Redis uses too. Its term for saturated registers matters only near 2^64
   * visitors.
   */
  long count() {
    int[] histogram = new int[64];
    Arrays.stream(registers).forEach(run -> histogram[run]++);
    if (histogram[0] == REGISTERS) {
      return 0;
    }
    double sum =
        IntStream.rangeClosed(1, LONGEST_RUN)
            .mapToDouble(run -> Math.scalb((double) histogram[run], -run))
            .sum();
    double power = (double) histogram[0] / REGISTERS;
    sum += REGISTERS * power;
    for (double weight = 1; power > 0; weight *= 2) {
      power *= power;
      sum += REGISTERS * power * weight;
    }
    return Math.round(0.5 / Math.log(2) * REGISTERS * REGISTERS / sum);
  }

  /** Six bits for each register, lowest first. */
  private void addDense(byte[] sketch) {
    for (int index = 0; index < REGISTERS; index++) {
      int at = HEADER + index * 6 / 8;
      int pair = (sketch[at] & 0xff) | (at + 1 < sketch.length ? (sketch[at + 1] & 0xff) << 8 : 0);
      registers[index] = Math.max(registers[index], (pair >> (index * 6 % 8)) & 63);
    }
  }

  /**
   * Runs: {@code 00llllll} and {@code 01llllll llllllll} of zeros, and {@code 1vvvvvll} of a value.
   */
  private void addSparse(byte[] sketch) {
    ByteBuffer runs = ByteBuffer.wrap(sketch, HEADER, sketch.length - HEADER);
    for (int index = 0; runs.hasRemaining(); ) {
      int code = runs.get() & 0xff;
      if (code < 0x80) {
        index += 1 + (code < 0x40 ? code : ((code & 0x3f) << 8) | (runs.get() & 0xff));
        continue;
      }
      for (int end = index + (code & 3) + 1; index < end; index++) {
        registers[index] = Math.max(registers[index], ((code >> 2) & 31) + 1);
      }
    }
  }
}
