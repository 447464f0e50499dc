package dev.redisrecipes.benchmarks;

/** A comparison. The class {@code LockHot}, in any sub-package, is found as {@code lock-hot}. */
public interface Scenario {
  void run(Bench bench) throws Exception;
}
