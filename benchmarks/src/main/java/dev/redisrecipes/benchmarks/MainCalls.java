package dev.redisrecipes.benchmarks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.UnifiedJedis;

/** A family's public calls, each beside the bare Jedis commands for the same work. */
public abstract class MainCalls implements Scenario {
  /** A call on one of the entries, which tells whether its answer was right. */
  public interface OnEntry {
    boolean run(int entry) throws Exception;
  }

  /** A call on one of the entries that has no answer to check. */
  public interface ActOnEntry {
    void run(int entry) throws Exception;
  }

  /** Each side runs on 1 and on 64 threads, with entries drawn at random. */
  public record Pair(String title, OnEntry ours, String commands, OnEntry bare) {}

  /** Fills both sides with this many entries. */
  protected abstract List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries)
      throws Exception;

  @Override
  public final void run(Bench bench) throws Exception {
    new CallTable(bench, this).print();
  }

  public static OnEntry act(ActOnEntry action) {
    return entry -> {
      action.run(entry);
      return true;
    };
  }

  /** Runs commands in {@code MULTI}, and tells whether Redis ran them. */
  public static boolean inMulti(UnifiedJedis jedis, Consumer<AbstractTransaction> commands) {
    try (AbstractTransaction transaction = jedis.multi()) {
      commands.accept(transaction);
      return !transaction.exec().isEmpty();
    }
  }

  /** Runs commands in one round trip. */
  @CanIgnoreReturnValue
  public static boolean inPipeline(UnifiedJedis jedis, Consumer<AbstractPipeline> commands) {
    try (AbstractPipeline pipeline = jedis.pipelined()) {
      commands.accept(pipeline);
      return true;
    }
  }

  protected static String[] words(List<?> items) {
    return items.stream().map(Object::toString).toArray(String[]::new);
  }

  /** The ten entries that a bulk form takes in place of this one. */
  public static <T> List<T> ten(int entry, IntFunction<T> each) {
    return IntStream.range(entry / 10 * 10, entry / 10 * 10 + 10).mapToObj(each).toList();
  }
}
