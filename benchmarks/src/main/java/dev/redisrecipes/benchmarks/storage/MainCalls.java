package dev.redisrecipes.benchmarks.storage;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import redis.clients.jedis.UnifiedJedis;

/**
 * Races recipes' main calls against the bare Jedis commands for the same work, on 1 and 64 threads.
 */
abstract class MainCalls implements Scenario {
  /** A call on one of the entries, which tells whether its answer was right. */
  interface OnEntry {
    boolean run(int entry);
  }

  record Pair(String title, OnEntry ours, String commands, OnEntry bare) {}

  /** Fills both sides with this many entries. */
  abstract List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries);

  @Override
  public final void run(Bench bench) throws InterruptedException {
    for (int entries : bench.isQuick() ? List.of(10_000) : List.of(10_000, 100_000)) {
      bench.admin().flushAll();
      for (Pair pair : prepare(bench.recipes(), bench.jedis(64), entries)) {
        for (int threads : List.of(1, 64)) {
          bench.race(
              entries + " entries, " + threads + " threads",
              threads,
              contender(pair.title(), pair.ours(), entries),
              contender(pair.commands(), pair.bare(), entries));
        }
      }
    }
  }

  private static Contender contender(String name, OnEntry call, int entries) {
    return new Contender(
        name,
        thread ->
            () ->
                checkState(
                    call.run(ThreadLocalRandom.current().nextInt(entries)),
                    "%s gave a wrong answer",
                    name));
  }
}
