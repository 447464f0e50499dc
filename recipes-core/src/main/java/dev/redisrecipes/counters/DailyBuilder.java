package dev.redisrecipes.counters;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The settings of every recipe that keeps something for each day. */
public abstract class DailyBuilder<B> {
  final Recipes recipes;
  final String name;
  ZoneId zone = ZoneOffset.UTC;
  @Nullable Duration retention;

  DailyBuilder(Recipes recipes, String name) {
    this.recipes = recipes;
    this.name = Limits.name(name, "name");
  }

  abstract B self();

  /**
   * Where days begin and end: UTC by default. It is stored with the data, and every handle must
   * name the same.
   */
  public B zone(ZoneId zone) {
    this.zone = requireNonNull(zone, "The zone is null").normalized();
    return self();
  }

  /** A day is removed this long after its end. By default none is. */
  public B retention(Duration retention) {
    this.retention = Limits.between(retention, Duration.ZERO, Duration.ofDays(36_500), "retention");
    return self();
  }
}
