package dev.redisrecipes.benchmarks.queues;

import static com.google.common.base.Preconditions.checkState;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.redisson.api.RBlockingQueue;
import org.redisson.api.RDelayedQueue;
import org.redisson.api.RedissonClient;

/**
 * How soon delayed jobs run: a burst of them, and one at a time on an idle queue. It needs the
 * server on this machine, whose clock it reads.
 */
public final class QueueDelay implements Scenario {
  private static final int BURST = 40_000;
  private static final long SPREAD_MICROS = 200_000;

  @Override
  public void run(Bench bench) throws Exception {
    JobQueue<String> queue = OurQueue.empty(bench).queue();
    BlockingQueue<Duration> lateness = new LinkedBlockingQueue<>();
    bench.closeLater(
        JobQueue.of(bench.recipes(), queue.name(), String.class)
            .work(
                OurQueue.CALLERS,
                job -> lateness.add(Duration.between(job.dueAt(), Instant.now()))));

    double[] bursts = new double[bench.isQuick() ? 3 : 7];
    for (int round = -2; round < bursts.length; round++) {
      bursts[Math.max(0, round)] = burst(queue, lateness);
    }
    Arrays.sort(bursts);
    System.out.printf(
        Locale.ROOT,
        "40,000 jobs due within 200 ms, from the first due time%nRecipes, all handled: %.2f s (%.2f"
            + " to %.2f)%n",
        bursts[bursts.length / 2],
        bursts[0],
        bursts[bursts.length - 1]);

    double[] millis = new double[bench.isQuick() ? 100 : 500];
    Random random = new Random(1);
    for (int i = 0; i < millis.length; i++) {
      queue.add(
          OurQueue.PAYLOAD, JobOptions.defaults().withDelay(ofMillis(1 + random.nextInt(20))));
      millis[i] = notEarly(lateness.take()).toNanos() / 1e6;
    }
    Arrays.sort(millis);
    System.out.printf(
        Locale.ROOT,
        "Recipes, lateness on an idle queue: median %.2f ms, p99 %.2f ms%n",
        millis[millis.length / 2],
        millis[millis.length * 99 / 100]);
    if (!bench.isQuick()) {
      System.out.printf(
          Locale.ROOT,
          "Redisson, all of the burst ready: %.2f s%n",
          redissonBurst(bench.redisson()));
    }
  }

  private static double burst(JobQueue<String> queue, BlockingQueue<Duration> lateness)
      throws InterruptedException {
    Instant first = Instant.now().plusSeconds(1);
    AtomicInteger index = new AtomicInteger();
    queue.addAll(
        Collections.nCopies(BURST, OurQueue.PAYLOAD),
        payload -> JobOptions.defaults().withDueTime(dueTime(first, index.getAndIncrement())));
    checkState(Instant.now().isBefore(first), "Adding took longer than the delay");
    for (int i = 0; i < BURST; i++) {
      notEarly(lateness.take());
    }
    return Duration.between(first, Instant.now()).toNanos() / 1e9;
  }

  @SuppressWarnings("deprecation") // Its successor is only in the paid edition.
  private static double redissonBurst(RedissonClient client) throws InterruptedException {
    RBlockingQueue<String> ready = client.getBlockingQueue("peer");
    RDelayedQueue<String> delayed = client.getDelayedQueue(ready);
    Instant first = Instant.now().plusSeconds(8);
    for (int from = 0; from < BURST; from += 500) {
      IntStream.range(from, from + 500)
          .mapToObj(
              i ->
                  delayed
                      .offerAsync(
                          OurQueue.PAYLOAD,
                          Duration.between(Instant.now(), dueTime(first, i)).toMillis(),
                          MILLISECONDS)
                      .toCompletableFuture())
          .toList()
          .forEach(CompletableFuture::join);
    }
    while (ready.size() < BURST) {
      Thread.sleep(10);
    }
    delayed.destroy();
    return Duration.between(first, Instant.now()).toNanos() / 1e9;
  }

  /** Each job has a time of its own, in another order than that of adding. */
  private static Instant dueTime(Instant first, int index) {
    return first.plus(index * 7919L % SPREAD_MICROS, ChronoUnit.MICROS);
  }

  @CanIgnoreReturnValue
  private static Duration notEarly(Duration lateness) {
    checkState(!lateness.isNegative(), "A job ran early");
    return lateness;
  }
}
