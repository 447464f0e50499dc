package dev.redisrecipes.benchmarks.queues;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.web.Cache;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Optional;

/** The fastest calls with Micrometer on, against the same with metrics off. */
public final class Metrics implements Scenario {
  private static final int THREADS = 64;

  @Override
  public void run(Bench bench) throws Exception {
    MeterRegistry registry = new SimpleMeterRegistry();
    Recipes on =
        bench.closeLater(
            Recipes.builder()
                .namespace("on")
                .metrics(dev.redisrecipes.Metrics.micrometer(() -> registry))
                .connect(bench.uri()));
    Recipes off = bench.closeLater(Recipes.builder().namespace("no").connect(bench.uri()));

    bench.race(
        "64 threads, a lock each", THREADS, locks("metrics on", on), locks("metrics off", off));
    bench.race("64 threads, cache hits", THREADS, hits("metrics on", on), hits("metrics off", off));
    // Heats differ by more than the cost that is looked for, so it takes many.
    Heats.runRounds(
        bench, "jobs at concurrency 64", 1, 61, jobs("metrics on", on), jobs("metrics off", off));
    checkState(
        registry.get("recipes.queue.runs").tag("outcome", "completed").timer().count() > 0,
        "Nothing was measured");
  }

  private static Contender locks(String name, Recipes recipes) {
    return new Contender(
        name,
        thread -> {
          DistributedLock lock = DistributedLock.of(recipes, "lock" + thread);
          return () -> lock.acquire().close();
        });
  }

  private static Contender hits(String name, Recipes recipes) {
    Cache<String> cache = Cache.of(recipes, "pages", String.class);
    Optional<String> page = Optional.of(OurQueue.PAYLOAD);
    return new Contender(
        name, thread -> () -> checkState(cache.get("page" + thread, key -> page).equals(page)));
  }

  private static Heats.Entrant jobs(String name, Recipes recipes) {
    OurQueue queue = new OurQueue(JobQueue.of(recipes, "jobs", String.class));
    return new Heats.Entrant(name, 50_000, queue::addAll, queue::drain);
  }
}
