package dev.redisrecipes.benchmarks.locks;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;

/** One thread acquires and releases, beside the two bare scripts that no lock can undercut. */
public final class LockAlone implements Scenario {
  @Override
  public void run(Bench bench) throws InterruptedException {
    Locks locks = new Locks(bench, 1, thread -> "alone");
    bench.race("acquire and release, 1 thread", 1, locks.recipes(), locks.bare(), locks.redisson());
  }
}
