package dev.redisrecipes.benchmarks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Warms each contender until its rate is steady, then alternates between them in short windows. */
final class Race {
  private static final int MOST_SAMPLES_A_THREAD = 1 << 13;

  /**
   * How long a race takes. A contender warms for the least count of windows, and on to the most
   * while its rate rises.
   */
  record Pace(int rounds, Duration window, int leastWarming, int mostWarming) {
    static Pace of(int threads, boolean quick) {
      int least = threads > 1 ? 20 : 4;
      return quick
          ? new Pace(5, Duration.ofMillis(400), least, least)
          : new Pace(11, Duration.ofSeconds(1), least, 60);
    }
  }

  private record Window(double perSecond, double p99Millis, double redisMicros) {}

  private final Bench bench;
  private final Pace pace;
  private final List<Contender> contenders;
  private final List<List<Contender.Operation>> operations;
  private final ExecutorService threads;
  private volatile boolean running;

  Race(Bench bench, int threadCount, List<Contender> contenders, Pace pace) {
    this.bench = bench;
    this.pace = pace;
    this.contenders = contenders;
    this.operations =
        contenders.stream()
            .map(
                contender ->
                    IntStream.range(0, threadCount).mapToObj(contender.forThread()).toList())
            .toList();
    this.threads = Executors.newFixedThreadPool(threadCount);
  }

  /** Prints each contender's figures, and returns our ratio to the best peer. */
  double run(String title) throws InterruptedException {
    return report(title, rounds());
  }

  /** Our median ratio to the first peer. */
  @CanIgnoreReturnValue
  double ratio() throws InterruptedException {
    return ratios(rounds(), 1)[pace.rounds() / 2];
  }

  private List<List<Window>> rounds() throws InterruptedException {
    List<List<Window>> rounds = new ArrayList<>();
    try {
      for (List<Contender.Operation> each : operations) {
        warm(each);
      }
      for (int round = 0; round < pace.rounds(); round++) {
        List<Window> windows = new ArrayList<>();
        for (List<Contender.Operation> each : operations) {
          windows.add(measure(each));
        }
        rounds.add(windows);
      }
    } finally {
      threads.shutdownNow();
    }
    return rounds;
  }

  /** Steady means that four windows in a row have not beaten the best by 3%. */
  private void warm(List<Contender.Operation> each) throws InterruptedException {
    double best = 0;

    int steady = 0;
    for (int window = 0;
        window < pace.mostWarming() && (window < pace.leastWarming() || steady < 4);
        window++) {
      double rate = measure(each).perSecond();
      steady = rate > best * 1.03 ? 0 : steady + 1;
      best = Math.max(best, rate);
    }
  }

  private Window measure(List<Contender.Operation> each) throws InterruptedException {
    LongAdder done = new LongAdder();
    double cpuBefore = bench.redisCpuSeconds();
    long start = System.nanoTime();
    running = true;
    List<Future<long[]>> results =
        each.stream().map(operation -> threads.submit(() -> repeat(operation, done))).toList();
    Thread.sleep(pace.window().toMillis());
    running = false;
    List<long[]> samples =
        results.stream().map(com.google.common.util.concurrent.Futures::getUnchecked).toList();
    double seconds = (System.nanoTime() - start) / 1e9;
    long[] latencies = samples.stream().flatMapToLong(Arrays::stream).sorted().toArray();
    return new Window(
        done.sum() / seconds,
        latencies[(int) (latencies.length * 0.99)] / 1e6,
        (bench.redisCpuSeconds() - cpuBefore) * 1e6 / done.sum());
  }

  /** Returns the latest latencies. */
  private long[] repeat(Contender.Operation operation, LongAdder done) throws Exception {
    long[] latencies = new long[MOST_SAMPLES_A_THREAD];
    int count = 0;
    long before = System.nanoTime();
    do {
      operation.run();
      long after = System.nanoTime();
      latencies[count++ % latencies.length] = after - before;
      before = after;
    } while (running);
    done.add(count);
    return Arrays.copyOf(latencies, Math.min(count, latencies.length));
  }

  private double report(String title, List<List<Window>> rounds) {
    System.out.printf(
        "%n%-36s %12s %9s %14s   ratio (range)%n", title, "per second", "p99 ms", "Redis CPU us");
    double againstBest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < contenders.size(); i++) {
      int index = i;
      double[] ratios = ratios(rounds, index);
      double ratio = ratios[ratios.length / 2];
      List<Window> own = rounds.stream().map(round -> round.get(index)).toList();
      System.out.printf(
          Locale.ROOT,
          "%-36s %,12.0f %9.2f %14.1f   %s%n",
          contenders.get(i).name(),
          median(own, Window::perSecond),
          median(own, Window::p99Millis),
          median(own, Window::redisMicros),
          i == 0
              ? ""
              : String.format(
                  Locale.ROOT,
                  "%.2fx (%.2f to %.2f)",
                  ratio,
                  ratios[0],
                  ratios[ratios.length - 1]));
      againstBest = i == 0 ? againstBest : Math.min(againstBest, ratio);
    }
    System.out.printf(Locale.ROOT, "Against the best peer: %.2fx%n", againstBest);
    return againstBest;
  }

  private static double[] ratios(List<List<Window>> rounds, int peer) {
    return rounds.stream()
        .mapToDouble(round -> round.get(0).perSecond() / round.get(peer).perSecond())
        .sorted()
        .toArray();
  }

  private static double median(List<Window> windows, ToDoubleFunction<Window> figure) {
    return windows.stream().mapToDouble(figure).sorted().toArray()[windows.size() / 2];
  }
}
