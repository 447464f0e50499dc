package dev.redisrecipes.counters;

import com.google.common.collect.Lists;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.ShardedSet;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How many distinct visitors came on a day, or over a range of days.
 *
 * <ul>
 *   <li><b>Exact or approximate.</b> By default each day is a {@link ShardedSet}, spread over
 *       slots, and a range's count reads all its visitors. An {@linkplain Builder#approximate
 *       approximate} counter has a HyperLogLog of at most 12 KB a day, with a standard error of
 *       0.81%, and all its days in one slot.
 *   <li><b>Days.</b> Today is the server's, in the stored zone. No key has a TTL: days past a
 *       retention count as empty, and running instances remove them.
 *   <li><b>Failures.</b> An add is sent once. After an {@link OutcomeUnknownException} it is safe
 *       to add again.
 * </ul>
 */
public final class UniqueCounter {
  private static final String KIND = "visitors";
  private static final int MOST_VISITORS_A_CALL = 500;
  private static final int MOST_DAYS_A_COUNT = 31;

  private final Backend backend;
  private final Key sketches;
  private final boolean approximate;
  private final Days days;
  private final Function<LocalDate, ShardedSet<String>> sets;

  private UniqueCounter(Builder builder) {
    Recipes recipes = builder.recipes;
    String name = builder.name;
    this.backend = recipes.backend();
    this.sketches = backend.key(KIND, name);
    this.approximate = builder.approximate;
    this.days =
        new Days(builder, KIND, Map.of("approximate", approximate), UniqueCounter::removeDay);
    this.sets = DayHandles.cached(day -> setOf(recipes, name, day));
  }

  /** The exact counter of this name, with days in UTC that are kept for ever. */
  public static UniqueCounter of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes, name);
  }

  /** By the server's clock, in this counter's zone. */
  public LocalDate today() {
    return days.today();
  }

  /** Counts a visit today. */
  public void add(String visitor) {
    add(today(), visitor);
  }

  public void add(LocalDate day, String visitor) {
    addAll(day, Collections.singletonList(visitor));
  }

  /** Counts visits today. */
  public void addAll(Collection<String> visitors) {
    addAll(today(), visitors);
  }

  public void addAll(LocalDate day, Collection<String> visitors) {
    List<String> checked =
        visitors.stream().map(visitor -> Limits.name(visitor, "visitor")).toList();
    days.beforeWrite(day);
    if (!approximate) {
      sets.apply(day).addAll(checked);
      return;
    }
    backend.runAll(
        Lists.transform(
            Lists.partition(checked, MOST_VISITORS_A_CALL),
            some -> {
              Call call = Call.command(Effect.WRITE, "PFADD").key(sketches.part(day.toString()));
              some.forEach(call::arg);
              return call;
            }));
  }

  public long count(LocalDate day) {
    return count(day, day);
  }

  /** The visitors who came on any day from one to another, both included, each counted once. */
  public long count(LocalDate from, LocalDate to) {
    List<LocalDate> range = days.kept(from, to);
    if (range.isEmpty()) {
      return 0;
    }
    if (!approximate) {
      return range.size() == 1
          ? sets.apply(range.get(0)).size()
          : ShardedSet.unionSize(range.stream().map(sets).toList());
    }
    if (range.size() > MOST_DAYS_A_COUNT) {
      SketchUnion union = new SketchUnion();
      for (List<LocalDate> some : Lists.partition(range, MOST_DAYS_A_COUNT)) {
        backend
            .runAll(
                Lists.transform(
                    some,
                    day -> Call.command(Effect.READ, "GET").key(sketches.part(day.toString()))))
            .stream()
            .filter(sketch -> !sketch.isNil())
            .forEach(sketch -> union.add(sketch.asBytes()));
      }
      return union.count();
    }
    Call call = Call.command(Effect.READ, "PFCOUNT");
    range.forEach(day -> call.key(sketches.part(day.toString())));
    return backend.run(call).asLong();
  }

  private static ShardedSet<String> setOf(Recipes recipes, String name, LocalDate day) {
    return ShardedSet.builder(recipes, name, String.class).partOf(KIND, day.toString()).build();
  }

  private static void removeDay(Recipes recipes, String name, LocalDate day) {
    Backend backend = recipes.backend();
    backend.run(
        Call.command(Effect.REPEATABLE, "DEL").key(backend.key(KIND, name).part(day.toString())));
    setOf(recipes, name, day).delete();
  }

  /** A counter's settings. */
  public static final class Builder extends DailyBuilder<Builder> {
    private boolean approximate;

    private Builder(Recipes recipes, String name) {
      super(recipes, name);
    }

    @Override
    Builder self() {
      return this;
    }

    /** Counts by HyperLogLog. This is stored with the data, and every handle must say the same. */
    public Builder approximate() {
      approximate = true;
      return this;
    }

    public UniqueCounter build() {
      return new UniqueCounter(this);
    }
  }
}
