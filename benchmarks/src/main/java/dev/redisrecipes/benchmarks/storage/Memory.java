package dev.redisrecipes.benchmarks.storage;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.Bench;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/** Loads data into an emptied server, and tells what it takes there. */
final class Memory {
  private static final int CHUNK = 100_000;

  private Memory() {}

  /**
   * The loader gets the numbers from 0 up in chunks. Its client is closed before the reading, so no
   * buffer counts.
   */
  static double bytesEach(
      Bench bench, String title, int count, BiConsumer<Recipes, List<Long>> loader) {
    bench.admin().flushAll();
    double before = bench.info("memory", "used_memory");
    long start = System.nanoTime();
    try (Recipes recipes = Recipes.connect(bench.uri())) {
      for (long from = 0; from < count; from += CHUNK) {
        loader.accept(
            recipes, LongStream.range(from, Math.min(count, from + CHUNK)).boxed().toList());
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    double each = (bench.info("memory", "used_memory") - before) / count;
    System.out.printf(
        Locale.ROOT,
        "%-40s %,12d entries %7.2f bytes each, loaded at %,.0f a second%n",
        title,
        count,
        each,
        count / seconds);
    return each;
  }
}
