package dev.redisrecipes.benchmarks.search;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Loads the dictionary in bulk, and weighs it in Redis. */
public final class SearchIndex implements Scenario {
  @Override
  public void run(Bench chosen) throws IOException {
    Engines engines = new Engines(chosen);
    Bench bench = engines.bench;
    List<Map.Entry<String, Runnable>> loaders =
        List.of(
            Map.entry("SearchIndex", engines::loadRecipes),
            Map.entry("textbook", engines::loadTextbook),
            Map.entry("RediSearch", engines::loadRediSearch));
    for (int round = 0; round < (bench.isQuick() ? 2 : 4); round++) {
      System.out.println(round == 0 ? "Warming up" : "Round " + round);
      for (Map.Entry<String, Runnable> loader : loaders) {
        engines.empty();
        double before = Once.megabytes(bench);
        double seconds = Once.seconds(loader.getValue());
        System.out.printf(
            Locale.ROOT,
            "  %-12s %,9.0f documents a second %6.1f MB%n",
            loader.getKey(),
            engines.gcide.texts.size() / seconds,
            Once.megabytes(bench) - before);
        checkState(
            !loader.getKey().equals("SearchIndex")
                || engines.index.size() == engines.gcide.texts.size(),
            "Documents are missing");
      }
    }
  }
}
