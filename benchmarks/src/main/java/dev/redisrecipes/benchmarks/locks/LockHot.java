package dev.redisrecipes.benchmarks.locks;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/**
 * 16 threads on two clients want one lock. It also shows how evenly each contender shares it out.
 */
public final class LockHot implements Scenario {
  private static final int THREADS = 16;

  private final Map<String, long[]> turns = new LinkedHashMap<>();

  @Override
  public void run(Bench bench) throws InterruptedException {
    Locks locks = new Locks(bench, 2, thread -> "hot");
    bench.race(
        "16 threads, 2 clients, one lock",
        THREADS,
        counted(locks.recipes()),
        counted(locks.redisson()),
        counted(locks.redissonFair()),
        counted(locks.spring(RedisLockType.SPIN_LOCK)),
        counted(locks.spring(RedisLockType.PUB_SUB_LOCK)));
    System.out.printf("%nTurns of the least lucky thread, as a share of the luckiest's%n");
    turns.forEach(
        (name, counts) -> {
          LongSummaryStatistics spread = Arrays.stream(counts).summaryStatistics();
          System.out.printf(
              Locale.ROOT, "%-36s %.3f%n", name, (double) spread.getMin() / spread.getMax());
        });
  }

  private Contender counted(Contender contender) {
    long[] counts = new long[THREADS];
    turns.put(contender.name(), counts);
    return new Contender(
        contender.name(),
        thread -> {
          Contender.Operation operation = contender.forThread().apply(thread);
          return () -> {
            operation.run();
            counts[thread]++;
          };
        });
  }
}
