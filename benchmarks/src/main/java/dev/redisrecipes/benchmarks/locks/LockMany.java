package dev.redisrecipes.benchmarks.locks;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** 64 threads, each with a lock of its own. */
public final class LockMany implements Scenario {
  @Override
  public void run(Bench bench) throws InterruptedException {
    Locks locks = new Locks(bench, 1, thread -> "lock" + thread);
    bench.race(
        "64 threads, a lock each",
        64,
        locks.recipes(),
        locks.redisson(),
        locks.spring(RedisLockType.SPIN_LOCK),
        locks.spring(RedisLockType.PUB_SUB_LOCK));
  }
}
