package dev.redisrecipes;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;

/** The one class that needs Micrometer. */
record MicrometerMetrics(MeterRegistry registry) implements Metrics {
  @Override
  public LongConsumer counter(String name, String... tags) {
    return registry.counter(name, tags)::increment;
  }

  @Override
  public LongConsumer timer(String name, String... tags) {
    Timer timer = registry.timer(name, tags);
    return nanos -> timer.record(nanos, NANOSECONDS);
  }

  @Override
  public LongConsumer distribution(String name, String... tags) {
    return registry.summary(name, tags)::record;
  }

  /** A client that replaces another takes its gauges over, and keeps them when that one closes. */
  @Override
  public Runnable gauge(String name, DoubleSupplier value, String... tags) {
    registry.find(name).tags(tags).gauges().forEach(registry::remove);
    Gauge gauge = Gauge.builder(name, value::getAsDouble).tags(tags).register(registry);
    return () -> {
      if (isCurrent(gauge)) {
        registry.remove(gauge);
      }
    };
  }

  @SuppressWarnings("ReferenceEquality") // Meters are equal whenever their names and tags are.
  private boolean isCurrent(Gauge gauge) {
    return registry.getMeters().stream().anyMatch(meter -> meter == gauge);
  }
}
