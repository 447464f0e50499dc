package dev.redisrecipes.benchmarks.queues;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;

/** Claiming, running and acknowledging jobs at a concurrency of 64. */
public final class QueueDrain implements Scenario {
  @Override
  public void run(Bench bench) throws Exception {
    BullMq bull = bench.closeLater(new BullMq(bench));
    OurQueue empty = OurQueue.empty(bench);
    OurQueue crowded = OurQueue.crowded(bench);
    Heats.run(
        bench,
        "concurrency 64",
        2,
        new Heats.Entrant("Recipes", 100_000, empty::addAll, empty::drain),
        new Heats.Entrant(
            "Recipes, with 1M waiting and 1M delayed", 100_000, crowded::addAll, crowded::drain),
        new Heats.Entrant(
            "BullMQ", 15_000, jobs -> bull.run("bulk", jobs), jobs -> bull.run("drain", jobs)),
        new Heats.Entrant(
            "BullMQ, removing completed jobs",
            15_000,
            jobs -> bull.run("bulk-removing", jobs),
            jobs -> bull.run("drain", jobs)));
  }
}
