package dev.redisrecipes.benchmarks.search;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** Contenders that work through a list of queries, and figures of things that happen once. */
final class Once {
  private Once() {}

  /** Asks each query once, and fails rather than repeat one. */
  static <Q> Contender each(String name, List<Q> queries, Predicate<Q> answersRightly) {
    return each(name, queries.iterator(), answersRightly);
  }

  static <Q> Contender each(String name, Iterator<Q> queries, Predicate<Q> answersRightly) {
    return new Contender(
        name,
        thread ->
            () -> {
              Q query = queries.next();
              checkState(answersRightly.test(query), "%s answered %s wrongly", name, query);
            });
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static double megabytes(Bench bench) {
    return bench.info("memory", "used_memory") / 1e6;
  }
}
