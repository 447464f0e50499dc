package dev.redisrecipes.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls.OnEntry;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.resps.Slowlog;

/**
 * Races each of a family's calls on 1 and 64 threads: at the usual size, at ten times that, and
 * over a slow network. It prints their ratios as rows of Markdown.
 */
final class CallTable {
  private static final int USUAL_ENTRIES = 10_000;
  private static final Duration NETWORK_DELAY = Duration.ofMillis(1);
  private static final Duration SLOW_SCRIPT = Duration.ofMillis(5);
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("calls", ""));
  private static final Race.Pace PACE = new Race.Pace(5, Duration.ofMillis(40), 1, 2);

  private final Bench bench;
  private final MainCalls family;
  private final Map<String, StringBuilder> rows = new LinkedHashMap<>();

  CallTable(Bench bench, MainCalls family) {
    this.bench = bench;
    this.family = family;
  }

  void print() throws Exception {
    bench.admin().configSet("slowlog-log-slower-than", Long.toString(SLOW_SCRIPT.toNanos() / 1000));
    addColumns(bench.uri(), USUAL_ENTRIES, 1.5, () -> {});
    if (!bench.isQuick()) {
      addColumns(bench.uri(), 10 * USUAL_ENTRIES, 1.5, () -> {});
      Relay relay = bench.closeLater(new Relay(bench.uri()));
      // Over a slow network both sides wait for it, and batching has nothing to gain.
      addColumns(relay.uri(), USUAL_ENTRIES, 0.9, () -> relay.delayBy(NETWORK_DELAY));
    }
    rows.values().forEach(System.out::println);
  }

  private void addColumns(URI uri, int entries, double targetUnderLoad, Runnable oncePrepared)
      throws Exception {
    bench.admin().flushAll();
    try (Recipes recipes = Recipes.connect(uri);
        RedisClient jedis = Bench.pooled(uri, 64)) {
      List<Pair> pairs =
          family.prepare(recipes, jedis, entries).stream()
              .filter(pair -> CHOSEN.matcher(pair.title()).find())
              .toList();
      if (rows.isEmpty()) {
        compile(pairs, entries);
      }
      oncePrepared.run();
      for (Pair pair : pairs) {
        StringBuilder row =
            rows.computeIfAbsent(
                pair.title(),
                title -> new StringBuilder("| `" + title + "` | " + pair.commands() + " |"));
        bench.admin().slowlogReset();
        row.append(cell(race(pair, 1, entries), 0.9));
        reportSlowScripts(pair, entries);
        row.append(cell(race(pair, 64, entries), targetUnderLoad));
      }
    }
  }

  /** The windows are too short for the JIT compiler, so it meets every call beforehand. */
  private void compile(List<Pair> pairs, int entries) throws InterruptedException {
    for (Pair pair : pairs) {
      new Race(bench, 8, contenders(pair, entries), new Race.Pace(1, Duration.ofMillis(150), 1, 1))
          .ratio();
    }
  }

  private double race(Pair pair, int threads, int entries) throws InterruptedException {
    return new Race(bench, threads, contenders(pair, entries), PACE).ratio();
  }

  /** Only on one thread, since 64 take the processor from Redis in the middle of a script. */
  private void reportSlowScripts(Pair pair, int entries) {
    List<Slowlog> slow =
        bench.admin().slowlogGet(128).stream()
            .filter(entry -> entry.getArgs().stream().anyMatch(word -> word.startsWith("recipes:")))
            .toList();
    if (!slow.isEmpty()) {
      System.out.printf(
          "SLOWLOG: %s at %d entries, %d times, up to %d us%n",
          pair.title(),
          entries,
          slow.size(),
          slow.stream().mapToLong(Slowlog::getExecutionTime).max().orElseThrow());
    }
  }

  private static String cell(double ratio, double target) {
    String figure = String.format(Locale.ROOT, ratio < 10 ? "%.2f" : "%.0f", ratio);
    return " " + (Double.parseDouble(figure) < target ? "**" + figure + "**" : figure) + " |";
  }

  private static List<Contender> contenders(Pair pair, int entries) {
    return List.of(
        contender(pair.title(), pair.ours(), entries),
        contender(pair.commands() + ", for " + pair.title() + ",", pair.bare(), entries));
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
