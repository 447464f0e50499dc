package dev.redisrecipes.counters;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import java.time.LocalDate;
import java.util.function.Function;

/** Keeps the handles of the days that are in use, since they remember what saves round trips. */
final class DayHandles {
  private DayHandles() {}

  static <T> Function<LocalDate, T> cached(Function<LocalDate, T> open) {
    return CacheBuilder.newBuilder()
            .maximumSize(32)
            .concurrencyLevel(1)
            .<LocalDate, T>build(CacheLoader.from(open::apply))
        ::getUnchecked;
  }
}
