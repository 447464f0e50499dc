package dev.redisrecipes.counters;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.PackedArray;
import dev.redisrecipes.spi.Backend;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Who was active on each day, in a bit for each user id where ids are close together, and tens of
 * bytes where they are far apart.
 *
 * <ul>
 *   <li><b>Reads write nothing.</b> A day's count is kept. Counts across days fetch the bitmaps in
 *       chunks, and combine them here, a sixteenth of the ids at a time.
 *   <li><b>Days.</b> Today is the server's, in the stored zone. No key has a TTL: days past a
 *       retention count as empty, and running instances remove them.
 *   <li><b>Failures.</b> A mark is one script that is sent once. After an {@link
 *       OutcomeUnknownException} it is safe to mark again.
 *   <li><b>Slots.</b> Each day spreads over 16 slots.
 * </ul>
 */
public final class ActivityBitmap {
  private static final String KIND = "activity";
  private static final long MOST_IDS_AT_ONCE = 500_000;

  /** Of the {@code cohort} that was active on one day, {@code returned} were active on another. */
  public record Retention(long cohort, long returned) {
    /** From 0 to 1, and 0 for an empty cohort. */
    public double rate() {
      return cohort == 0 ? 0 : (double) returned / cohort;
    }
  }

  private final Days days;
  private final Function<LocalDate, PackedArray> bitmaps;

  private ActivityBitmap(Builder builder) {
    Recipes recipes = builder.recipes;
    String name = builder.name;
    this.days =
        new Days(
            builder, KIND, Map.of(), (client, found, day) -> bitmapOf(client, found, day).clear());
    this.bitmaps = DayHandles.cached(day -> bitmapOf(recipes, name, day));
  }

  /** The bitmap of this name, with days in UTC that are kept for ever. */
  public static ActivityBitmap of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes, name);
  }

  /** By the server's clock, in this bitmap's zone. */
  public LocalDate today() {
    return days.today();
  }

  /** Marks an id, any {@code long} from 0 up, as active today. Returns whether it was not yet. */
  @CanIgnoreReturnValue
  public boolean mark(long id) {
    return mark(today(), id);
  }

  @CanIgnoreReturnValue
  public boolean mark(LocalDate day, long id) {
    return markAll(day, List.of(id)) > 0;
  }

  /** Returns how many were not yet active on the day. */
  @CanIgnoreReturnValue
  public long markAll(LocalDate day, Collection<Long> ids) {
    long[] indexes = PackedArray.indexes(ids);
    days.beforeWrite(day);
    return bitmaps.apply(day).set(indexes, position -> 1);
  }

  /** Takes a mark back, and returns whether there was one. */
  @CanIgnoreReturnValue
  public boolean unmark(LocalDate day, long id) {
    return days.isReadable(day) && bitmaps.apply(day).remove(new long[] {id}) > 0;
  }

  public boolean wasActive(LocalDate day, long id) {
    return days.isReadable(day) && bitmaps.apply(day).get(id) != 0;
  }

  /** The ids that were active on a day, in no order, read as the stream is consumed. */
  public LongStream activeOn(LocalDate day) {
    List<LocalDate> range = days.kept(day, day);
    return lots(range).stream().flatMapToLong(partitions -> onAny(range, partitions).stream());
  }

  public long count(LocalDate day) {
    return days.isReadable(day) ? bitmaps.apply(day).size() : 0;
  }

  /** How many were active on at least one day from one to another, both included. */
  public long countAny(LocalDate from, LocalDate to) {
    List<LocalDate> range = days.kept(from, to);
    return lots(range).stream().mapToLong(partitions -> onAny(range, partitions).size()).sum();
  }

  /** How many were active on every day from one to another, both included. */
  public long countEvery(LocalDate from, LocalDate to) {
    List<LocalDate> range = days.kept(from, to);
    return range.contains(from)
        ? overlap(List.of(from), range.subList(1, range.size()).stream().map(List::of).toList())
            .returned()
        : 0;
  }

  /** How many of those who were active on the first day were active on the second too. */
  public Retention retention(LocalDate first, LocalDate second) {
    return overlap(days.kept(first, first), List.of(days.kept(second, second)));
  }

  /** Each list of days stands for those who were active on any of them. */
  private Retention overlap(List<LocalDate> first, List<List<LocalDate>> others) {
    long cohort = 0;
    long returned = 0;
    for (List<Integer> partitions : lots(first)) {
      IdBits left = onAny(first, partitions);
      cohort += left.size();
      for (Iterator<List<LocalDate>> other = others.iterator();
          other.hasNext() && left.size() > 0; ) {
        left = onAny(other.next(), partitions, left);
      }
      returned += left.size();
    }
    return new Retention(cohort, returned);
  }

  /**
   * All partitions at once, unless these days have so many ids that memory matters more than round
   * trips.
   */
  private List<List<Integer>> lots(List<LocalDate> range) {
    long ids = 0;
    for (Iterator<LocalDate> day = range.iterator(); day.hasNext() && ids <= MOST_IDS_AT_ONCE; ) {
      ids += bitmaps.apply(day.next()).size();
    }
    return Lists.partition(
        PackedArray.EVERY_PARTITION,
        ids <= MOST_IDS_AT_ONCE ? PackedArray.EVERY_PARTITION.size() : 1);
  }

  private IdBits onAny(List<LocalDate> range, List<Integer> partitions) {
    IdBits active = new IdBits();
    range.forEach(day -> bitmaps.apply(day).forEachWord(partitions, active::add));
    return active;
  }

  private IdBits onAny(List<LocalDate> range, List<Integer> partitions, IdBits among) {
    IdBits active = new IdBits();
    range.forEach(
        day ->
            bitmaps
                .apply(day)
                .forEachWord(
                    partitions,
                    (position, word) -> active.add(position, word & among.wordAt(position))));
    return active;
  }

  private static PackedArray bitmapOf(Recipes recipes, String name, LocalDate day) {
    Backend backend = recipes.backend();
    return PackedArray.ofBits(
        backend, partition -> backend.key(KIND, name, day.toString(), Integer.toString(partition)));
  }

  /** A bitmap's settings. */
  public static final class Builder extends DailyBuilder<Builder> {
    private Builder(Recipes recipes, String name) {
      super(recipes, name);
    }

    @Override
    Builder self() {
      return this;
    }

    public ActivityBitmap build() {
      return new ActivityBitmap(this);
    }
  }
}
