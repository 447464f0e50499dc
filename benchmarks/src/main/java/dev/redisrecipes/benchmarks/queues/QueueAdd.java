package dev.redisrecipes.benchmarks.queues;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;

/** Adding 100-byte jobs: one at a time from 64 callers, and a thousand at a time from one. */
public final class QueueAdd implements Scenario {
  @Override
  public void run(Bench bench) throws Exception {
    BullMq bull = bench.closeLater(new BullMq(bench));
    OurQueue empty = OurQueue.empty(bench);
    OurQueue crowded = OurQueue.crowded(bench);
    Heats.run(
        bench,
        "100-byte jobs",
        4,
        new Heats.Entrant("add, 64 callers", 80_000, jobs -> empty.add(jobs, OurQueue.CALLERS)),
        new Heats.Entrant(
            "add, to 1M waiting and 1M delayed",
            80_000,
            jobs -> crowded.add(jobs, OurQueue.CALLERS)),
        new Heats.Entrant("addAll", 150_000, empty::addAll),
        new Heats.Entrant("addAll, to 1M waiting and 1M delayed", 100_000, crowded::addAll),
        new Heats.Entrant("BullMQ add, 64 callers", 25_000, jobs -> bull.run("add", jobs)),
        new Heats.Entrant("BullMQ addBulk", 25_000, jobs -> bull.run("bulk", jobs)));
  }
}
