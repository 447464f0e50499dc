package dev.redisrecipes.testing;

import dev.redisrecipes.Metrics;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Metrics for a test to read, by a name and tag values such as {@code "lock.hold lock"}. */
public final class RecordedMetrics implements Metrics {
  private final Map<String, Queue<Long>> samples = new ConcurrentHashMap<>();
  private final Map<String, DoubleSupplier> gauges = new ConcurrentHashMap<>();

  public List<Long> samples(String meter) {
    return List.copyOf(samples.getOrDefault(meter, new ArrayDeque<>()));
  }

  public long sum(String meter) {
    return samples(meter).stream().mapToLong(Long::longValue).sum();
  }

  public double value(String gauge) {
    return gauges.get(gauge).getAsDouble();
  }

  public Set<String> meters() {
    return Stream.concat(samples.keySet().stream(), gauges.keySet().stream())
        .collect(Collectors.toSet());
  }

  @Override
  public LongConsumer counter(String name, String... tags) {
    return samples.computeIfAbsent(idOf(name, tags), id -> new ConcurrentLinkedQueue<>())::add;
  }

  @Override
  public LongConsumer timer(String name, String... tags) {
    return counter(name, tags);
  }

  @Override
  public LongConsumer distribution(String name, String... tags) {
    return counter(name, tags);
  }

  @Override
  public Runnable gauge(String name, DoubleSupplier value, String... tags) {
    gauges.put(idOf(name, tags), value);
    return () -> gauges.remove(idOf(name, tags));
  }

  private static String idOf(String name, String[] tags) {
    StringBuilder id = new StringBuilder(name.substring("recipes.".length()));
    for (int key = 0; key < tags.length; key += 2) {
      if (!tags[key].equals("namespace")) {
        id.append(' ').append(tags[key + 1]);
      }
    }
    return id.toString();
  }
}
