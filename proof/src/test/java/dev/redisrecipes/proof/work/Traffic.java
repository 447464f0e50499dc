package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.SoftAssertions;

/** Every recipe at work from each of several clients, and the judgement of what they were told. */
public final class Traffic implements AutoCloseable {
  private final List<Workload> workloads =
      List.of(
          new Leases.Locks(),
          new Leases.Permits(),
          new Leases.Leaders(),
          new Leases.Ticks(),
          new Jobs(),
          new Broadcasts(),
          new Counts(),
          new Shards(),
          new Rows(),
          new Texts(),
          new Sales(),
          new Trades(),
          new Logins(),
          new Caches(),
          new Feeds(),
          new Chats(),
          new Ballots());
  private final List<Runner> runners = new ArrayList<>();
  private final Queue<UnavailableException> refusals = new ConcurrentLinkedQueue<>();
  private final LongAdder unknown = new LongAdder();
  private volatile boolean running = true;

  public Traffic(long seed, List<Recipes> clients) throws Exception {
    Random seeds = new Random(seed);
    List<Workload.Step> steps = new ArrayList<>();
    for (Workload workload : workloads) {
      for (Recipes client : clients) {
        steps.add(workload.join(client));
      }
    }
    steps.forEach(step -> runners.add(new Runner(step, new Random(seeds.nextLong()))));
  }

  /** Waits until each client has made this many more steps of each workload. */
  public void awaitSteps(int count) throws Exception {
    List<Long> before = runners.stream().map(runner -> runner.steps.get()).toList();
    for (int i = 0; i < runners.size(); i++) {
      Runner runner = runners.get(i);
      long goal = before.get(i) + count;
      eventually().until(() -> runner.steps.get() >= goal || runner.thread.isDone());
      if (runner.thread.isDone()) {
        runner.end();
      }
    }
  }

  /** Stops the work, and asserts that every recipe kept its promises. */
  public void check(Recipes client) throws Exception {
    close();
    SoftAssertions.assertSoftly(
        softly ->
            workloads.forEach(
                workload ->
                    softly
                        .assertThatCode(() -> workload.check(client))
                        .as(workload.getClass().getSimpleName())
                        .doesNotThrowAnyException()));
  }

  public void tidy(Recipes client) throws Exception {
    for (Workload workload : workloads) {
      workload.tidy(client);
    }
  }

  /** What the steps threw that surely changed nothing. */
  public List<UnavailableException> refusals() {
    return List.copyOf(refusals);
  }

  public long unknownOutcomes() {
    return unknown.sum();
  }

  @Override
  public void close() throws Exception {
    if (running) {
      running = false;
      for (Runner runner : runners) {
        runner.end();
      }
    }
  }

  @Override
  public String toString() {
    return "%d steps, %d unavailable, %d of unknown outcome"
        .formatted(
            runners.stream().mapToLong(runner -> runner.steps.get()).sum(),
            refusals.size(),
            unknown.sum());
  }

  private final class Runner {
    private static final long PACE_NANOS = MILLISECONDS.toNanos(15);

    final AtomicLong steps = new AtomicLong();
    final Background<Boolean> thread;

    Runner(Workload.Step step, Random random) {
      thread = Background.start(() -> repeat(step, random));
    }

    void end() {
      try {
        thread.join();
      } catch (Exception | AssertionError e) {
        throw new AssertionError("A step failed", e);
      }
    }

    private boolean repeat(Workload.Step step, Random random) throws Exception {
      try (step) {
        while (running) {
          try {
            step.run(random);
            steps.incrementAndGet();
          } catch (UnavailableException e) {
            refusals.add(e);
          } catch (OutcomeUnknownException e) {
            unknown.increment();
          }
          LockSupport.parkNanos(PACE_NANOS);
        }
        return true;
      }
    }
  }
}
