package dev.redisrecipes.benchmarks.storage;

import com.google.common.collect.Lists;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.compact.BloomFilter;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.IntStream;

/** A Bloom filter's memory and true error rate at its expected size. */
public final class Bloom implements Scenario {
  @Override
  public void run(Bench bench) {
    measure(bench, 0.01);
    measure(bench, 0.001);
  }

  private static void measure(Bench bench, double rate) {
    int count = 1_000_000;
    Memory.bytesEach(
        bench,
        "BloomFilter at " + rate,
        count,
        (recipes, some) ->
            BloomFilter.of(recipes, "b", count, rate).addAll(Lists.transform(some, i -> "in" + i)));
    BloomFilter filter = BloomFilter.of(bench.recipes(), "b", count, rate);
    int wrong =
        Collections.frequency(
            filter.mightContainEach(IntStream.range(0, count).mapToObj(i -> "out" + i).toList()),
            true);
    System.out.printf(
        Locale.ROOT,
        "False positives among %,d absent items: %.4f%%; %s%n%n",
        count,
        100.0 * wrong / count,
        filter.fill());
  }
}
