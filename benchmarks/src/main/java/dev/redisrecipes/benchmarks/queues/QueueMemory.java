package dev.redisrecipes.benchmarks.queues;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.queues.JobOptions;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Redis's memory for each waiting 100-byte job. */
public final class QueueMemory implements Scenario {
  private static final int JOBS = 100_000;

  @Override
  public void run(Bench bench) throws Exception {
    BullMq bull = bench.closeLater(new BullMq(bench));
    OurQueue ours = OurQueue.empty(bench);
    Random random = new Random(1);
    Map<String, Heats.Preparation> ways = new LinkedHashMap<>();
    ways.put("BullMQ", jobs -> bull.run("bulk", jobs));
    ways.put("addAll", ours::addAll);
    ways.put("add, from one caller", jobs -> ours.add(jobs, 1));
    ways.put(
        "each with a random priority",
        jobs ->
            ours.queue()
                .addAll(
                    Collections.nCopies(jobs, OurQueue.PAYLOAD),
                    payload -> JobOptions.defaults().withPriority(random.nextInt(10))));
    double peer = 0;
    for (Map.Entry<String, Heats.Preparation> way : ways.entrySet()) {
      way.getValue().run(1000);
      bench.admin().flushDB();
      double before = bench.info("memory", "used_memory");
      way.getValue().run(JOBS);
      double bytes = (bench.info("memory", "used_memory") - before) / JOBS;
      peer = peer == 0 ? bytes : peer;
      System.out.printf(
          Locale.ROOT, "%-36s %6.0f bytes a job   %.2fx%n", way.getKey(), bytes, bytes / peer);
    }
  }
}
