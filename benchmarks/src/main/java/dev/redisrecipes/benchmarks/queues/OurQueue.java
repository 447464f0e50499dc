package dev.redisrecipes.benchmarks.queues;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.Worker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Our side of the queue scenarios. Each method checks its result, and returns its seconds. */
record OurQueue(JobQueue<String> queue) {
  static final String PAYLOAD = "x".repeat(100);
  static final int CALLERS = 64;

  static OurQueue empty(Bench bench) {
    return new OurQueue(JobQueue.of(bench.recipes(), "ours", String.class));
  }

  /**
   * In database 1, with a million jobs waiting at a low priority, and a million delayed, each to a
   * time of its own.
   */
  static OurQueue crowded(Bench bench) {
    JobQueue<String> queue =
        JobQueue.of(
            bench.closeLater(Recipes.connect(bench.uri().resolve("/1"))), "ours", String.class);
    List<String> million = Collections.nCopies(1_000_000, PAYLOAD);
    AtomicInteger millis = new AtomicInteger();
    queue.addAll(million, JobOptions.defaults().withPriority(-1));
    queue.addAll(
        million,
        payload ->
            JobOptions.defaults()
                .withDelay(Duration.ofDays(1).plusMillis(millis.incrementAndGet())));
    return new OurQueue(queue);
  }

  @CanIgnoreReturnValue
  double add(int jobs, int callers) throws InterruptedException {
    long before = queue.counts().waiting();
    AtomicInteger left = new AtomicInteger(jobs);
    List<Thread> threads =
        Stream.generate(
                () ->
                    new Thread(
                        () -> {
                          while (left.getAndDecrement() > 0) {
                            queue.add(PAYLOAD);
                          }
                        }))
            .limit(callers)
            .toList();
    long start = System.nanoTime();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    return added(before + jobs, start);
  }

  @CanIgnoreReturnValue
  double addAll(int jobs) {
    long before = queue.counts().waiting();
    long start = System.nanoTime();
    Lists.partition(Collections.nCopies(jobs, PAYLOAD), 1000).forEach(queue::addAll);
    return added(before + jobs, start);
  }

  /** The time includes closing the worker, which waits for the last acknowledgement. */
  double drain(int jobs) throws InterruptedException {
    long before = queue.counts().waiting();
    CountDownLatch left = new CountDownLatch(jobs);
    LongAdder handled = new LongAdder();
    long start = System.nanoTime();
    try (Worker unused =
        queue.work(
            CALLERS,
            job -> {
              checkState(job.payload().equals(PAYLOAD));
              handled.increment();
              left.countDown();
            })) {
      left.await();
    }
    double seconds = Heats.secondsSince(start);
    checkState(
        queue.counts().waiting() == before - handled.sum() && queue.counts().running() == 0,
        "Jobs were lost or repeated");
    return seconds;
  }

  private double added(long expected, long start) {
    double seconds = Heats.secondsSince(start);
    checkState(queue.counts().waiting() == expected, "Jobs were lost or repeated");
    return seconds;
  }
}
