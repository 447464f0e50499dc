package dev.redisrecipes.benchmarks.queues;

import dev.redisrecipes.benchmarks.Bench;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * A race in which each contender does a fixed lot of jobs and times itself, as one in another
 * process must. Database 0 is emptied before each heat.
 */
final class Heats {
  interface Preparation {
    void run(int jobs) throws Exception;
  }

  interface Work {
    /** Returns the seconds that it took, and throws if its result is wrong. */
    double run(int jobs) throws Exception;
  }

  /** Its count of jobs is chosen so that a heat takes about half a second. */
  record Entrant(String name, int jobs, Preparation prepare, Work work) {
    Entrant(String name, int jobs, Work work) {
      this(name, jobs, count -> {}, work);
    }
  }

  private record Heat(double perSecond, double redisMicros) {}

  private Heats() {}

  /**
   * Prints each entrant's rate, and the ratio of each of the first {@code ours} to the best of the
   * rest.
   */
  static void run(Bench bench, String title, int ours, Entrant... entrants) throws Exception {
    runRounds(bench, title, ours, 9, entrants);
  }

  static void runRounds(Bench bench, String title, int ours, int count, Entrant... entrants)
      throws Exception {
    List<List<Heat>> rounds = new ArrayList<>();
    int warming = bench.isQuick() ? 2 : 6;
    for (int round = 0; round < warming + (bench.isQuick() ? 3 : count); round++) {
      List<Heat> heats = new ArrayList<>();
      for (Entrant entrant : entrants) {
        bench.admin().flushDB();
        entrant.prepare().run(entrant.jobs());
        double cpu = bench.redisCpuSeconds();
        double seconds = entrant.work().run(entrant.jobs());
        heats.add(
            new Heat(
                entrant.jobs() / seconds, (bench.redisCpuSeconds() - cpu) * 1e6 / entrant.jobs()));
      }
      if (round >= warming) {
        rounds.add(heats);
      }
    }
    System.out.printf(
        "%n%-44s %12s %14s   ratio to the best peer (range)%n",
        title, "per second", "Redis CPU us");
    int middle = rounds.size() / 2;
    for (int i = 0; i < entrants.length; i++) {
      int index = i;
      double[] ratios =
          sorted(
              rounds,
              round ->
                  round.get(index).perSecond()
                      / round.stream().skip(ours).mapToDouble(Heat::perSecond).max().orElseThrow());
      System.out.printf(
          Locale.ROOT,
          "%-44s %,12.0f %14.1f   %s%n",
          entrants[i].name(),
          sorted(rounds, round -> round.get(index).perSecond())[middle],
          sorted(rounds, round -> round.get(index).redisMicros())[middle],
          i < ours
              ? String.format(
                  Locale.ROOT,
                  "%.2fx (%.2f to %.2f)",
                  ratios[middle],
                  ratios[0],
                  ratios[ratios.length - 1])
              : "");
    }
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  private static double[] sorted(List<List<Heat>> rounds, ToDoubleFunction<List<Heat>> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray();
  }
}
