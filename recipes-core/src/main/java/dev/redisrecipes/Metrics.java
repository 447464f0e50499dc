package dev.redisrecipes;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Where a {@link Recipes} reports what it does. Implement it for a library other than Micrometer.
 * Tags alternate between key and value. The same meter may be asked for many times, and what is
 * returned is called by many threads, which it must not block.
 */
public interface Metrics {
  /**
   * Reports to a Micrometer registry, as in {@code Metrics.micrometer(() -> registry)}. It comes by
   * a supplier so that this type loads, and can be reflected on, where Micrometer is absent.
   */
  static Metrics micrometer(Supplier<? extends MeterRegistry> registry) {
    return new MicrometerMetrics(requireNonNull(registry.get(), "registry"));
  }

  /** Takes increments. */
  LongConsumer counter(String name, String... tags);

  /** Takes durations in nanoseconds. */
  LongConsumer timer(String name, String... tags);

  /** Takes samples of a size. */
  LongConsumer distribution(String name, String... tags);

  /** Reports a value that is NaN while it is not known, and returns what ends the reports. */
  Runnable gauge(String name, DoubleSupplier value, String... tags);
}
