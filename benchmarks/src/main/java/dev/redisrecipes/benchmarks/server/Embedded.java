package dev.redisrecipes.benchmarks.server;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.junit.RedisProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The embedded server beside real Redis, under the {@code redis-benchmark} that was installed with
 * the latter.
 */
public final class Embedded implements Scenario {
  private static final Pattern RATE = Pattern.compile("(?m)^\".*?\",\"([\\d.]+)\"");

  private record Workload(String name, int requests, List<String> options) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "plain", 40_000, List.of("-r", "100000", "-t", "set,get,incr,lpush,lpop,hset")),
          new Workload(
              "16 deep",
              400_000,
              List.of("-r", "100000", "-P", "16", "-t", "set,get,incr,lpush,lpop,hset")),
          new Workload(
              "16 deep, one key",
              400_000,
              List.of("-P", "16", "-t", "set,get,incr,lpush,lpop,hset")),
          new Workload(
              "EVAL",
              100_000,
              List.of(
                  "-r",
                  "100000",
                  "EVAL",
                  "redis.call('SET', KEYS[1], ARGV[1]) return redis.call('GET', KEYS[1])",
                  "1",
                  "key:__rand_int__",
                  "value")));

  @Override
  public void run(Bench bench) throws Exception {
    EmbeddedRedis embedded = bench.closeLater(EmbeddedRedis.start());
    System.out.printf("%n%-18s %12s %12s   ratio (range)%n", "", "embedded", "Redis");
    for (Workload workload : WORKLOADS) {
      rate(workload, embedded.port());
      List<double[]> rounds = new ArrayList<>();
      for (int round = 0; round < (bench.isQuick() ? 1 : 5); round++) {
        rounds.add(
            new double[] {rate(workload, embedded.port()), rate(workload, bench.uri().getPort())});
      }
      rounds.sort(Comparator.comparingDouble(rates -> rates[0] / rates[1]));
      double[] ratios = rounds.stream().mapToDouble(rates -> rates[0] / rates[1]).toArray();
      double[] median = rounds.get(rounds.size() / 2);
      System.out.printf(
          Locale.ROOT,
          "%-18s %,12.0f %,12.0f   %.2fx (%.2f to %.2f)%n",
          workload.name(),
          median[0],
          median[1],
          ratios[ratios.length / 2],
          ratios[0],
          ratios[ratios.length - 1]);
    }
  }

  /** Requests a second over all of a workload's commands. The tool stops at any error reply. */
  private static double rate(Workload workload, int port) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                RedisProcess.executable().replaceFirst("server$", "benchmark"),
                "-p",
                Integer.toString(port),
                "--csv",
                "-n",
                Integer.toString(workload.requests())));
    command.addAll(workload.options());
    Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
    checkState(tool.waitFor() == 0, output);
    return 1
        / RATE.matcher(output)
            .results()
            .mapToDouble(row -> 1 / Double.parseDouble(row.group(1)))
            .average()
            .orElseThrow();
  }
}
