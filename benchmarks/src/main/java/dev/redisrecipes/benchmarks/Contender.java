package dev.redisrecipes.benchmarks;

import java.util.function.IntFunction;

/** One way to do a scenario's work. Each thread repeats the operation made for its index. */
public record Contender(String name, IntFunction<Operation> forThread) {
  /** One unit of work, which throws if its result is wrong. */
  @FunctionalInterface
  public interface Operation {
    void run() throws Exception;
  }
}
