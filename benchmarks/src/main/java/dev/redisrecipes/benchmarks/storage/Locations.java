package dev.redisrecipes.benchmarks.storage;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Lists;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.counters.ActivityBitmap;
import java.time.LocalDate;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The memory of locations and activity for dense and far-apart ids, and the time to count everyone.
 */
public final class Locations implements Scenario {
  private static final List<Location> PLACES =
      IntStream.range(0, 3000)
          .mapToObj(i -> Location.of("country" + i % 200, "region" + i))
          .toList();
  private static final LocalDate DAY = LocalDate.of(2024, 1, 1);

  @Override
  public void run(Bench bench) {
    measure(bench, "dense", bench.isQuick() ? 1_000_000 : 10_000_000, i -> i);
    measure(bench, "Snowflake", 200_000, i -> (400_000_000_000L + 37 * i) << 22);
  }

  private static void measure(Bench bench, String ids, int count, LongUnaryOperator id) {
    Memory.bytesEach(
        bench,
        "LocationStore, " + ids,
        count,
        (recipes, some) ->
            LocationStore.of(recipes, "homes")
                .setAll(
                    some.stream()
                        .collect(
                            Collectors.toMap(
                                id::applyAsLong,
                                i -> PLACES.get((int) (i * 7919 % PLACES.size()))))));
    LocationStore homes = LocationStore.of(bench.recipes(), "homes");
    time(count, () -> homes.count().total());
    Memory.bytesEach(
        bench,
        "ActivityBitmap, " + ids,
        count,
        (recipes, some) ->
            ActivityBitmap.of(recipes, "app").markAll(DAY, Lists.transform(some, id::applyAsLong)));
    ActivityBitmap activity = ActivityBitmap.of(bench.recipes(), "app");
    time(count, () -> activity.countAny(DAY, DAY));
  }

  private static void time(int expected, LongSupplier count) {
    StringJoiner millis = new StringJoiner(", ", "Counted from a new client in ", " ms\n");
    for (int run = 0; run < 3; run++) {
      long start = System.nanoTime();
      checkState(count.getAsLong() == expected, "The count is wrong");
      millis.add(Long.toString(NANOSECONDS.toMillis(System.nanoTime() - start)));
    }
    System.out.println(millis);
  }
}
