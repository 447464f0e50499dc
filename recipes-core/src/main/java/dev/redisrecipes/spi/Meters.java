package dev.redisrecipes.spi;

import com.google.common.collect.ObjectArrays;
import dev.redisrecipes.Metrics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A recipe's meters, which do nothing unless the user asked for {@link Metrics}. Make them once for
 * a handle or a service, and not for each call. Tags alternate between key and value.
 *
 * <p>Every name gets the prefix {@code recipes.} and the tag {@code namespace}. Past 100 values of
 * one tag, the rest are reported together as {@code (other)}.
 */
public final class Meters {
  private static final int MOST_VALUES_OF_A_TAG = 100;
  private static final String OTHER = "(other)";

  private final @Nullable Metrics metrics;
  private final String namespace;
  private final Map<String, Set<String>> valuesByTag = new HashMap<>();
  private final Queue<Runnable> gauges = new ConcurrentLinkedQueue<>();

  /** For {@code Recipes} only; a recipe calls {@link Backend#meters}. */
  public Meters(@Nullable Metrics metrics, String namespace) {
    this.metrics = metrics;
    this.namespace = namespace;
  }

  public boolean areOn() {
    return metrics != null;
  }

  /** The {@code nanoTime} for a timer. The clock is not read while metrics are off. */
  public long now() {
    return metrics == null ? 0 : System.nanoTime();
  }

  /** Takes increments. */
  public LongConsumer counter(String name, String... tags) {
    return metrics == null ? Meters::ignore : metrics.counter("recipes." + name, bounded(tags));
  }

  /** Takes differences of {@link #now}. */
  public LongConsumer timer(String name, String... tags) {
    return metrics == null ? Meters::ignore : metrics.timer("recipes." + name, bounded(tags));
  }

  /** Takes samples of a size. */
  public LongConsumer distribution(String name, String... tags) {
    return metrics == null
        ? Meters::ignore
        : metrics.distribution("recipes." + name, bounded(tags));
  }

  /** Reports a value until the {@code Recipes} closes. Ask {@link #isTagged} first. */
  public void gauge(String name, DoubleSupplier value, String... tags) {
    if (metrics != null) {
      gauges.add(metrics.gauge("recipes." + name, value, bounded(tags)));
    }
  }

  /** Whether this value is reported as itself, which it is if there is still room for it. */
  public synchronized boolean isTagged(String tag, String value) {
    Set<String> values = valuesByTag.computeIfAbsent(tag, ignored -> new HashSet<>());
    return values.contains(value) || (values.size() < MOST_VALUES_OF_A_TAG && values.add(value));
  }

  void close() {
    gauges.forEach(Runnable::run);
  }

  private static void ignore(long value) {}

  private String[] bounded(String[] tags) {
    String[] all = ObjectArrays.concat(tags, new String[] {"namespace", namespace}, String.class);
    for (int key = 0; key < tags.length; key += 2) {
      if (!isTagged(tags[key], tags[key + 1])) {
        all[key + 1] = OTHER;
      }
    }
    return all;
  }
}
