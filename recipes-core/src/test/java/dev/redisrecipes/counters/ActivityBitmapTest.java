package dev.redisrecipes.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.testing.Fixture;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ActivityBitmapTest extends Fixture {
  private static final LocalDate FIRST = LocalDate.of(2024, 2, 28);
  private static final int IDS = 3000;

  /**
   * The first two thirds lie around the edge of a block, and the rest far apart, down from the
   * largest id.
   */
  private static long idOf(int bit) {
    return bit < 2000 ? 64_500 + bit : Long.MAX_VALUE - ((bit - 2000L) << 22);
  }

  @Test
  void followsBitSets() {
    ActivityBitmap activity = ActivityBitmap.of(recipes, "app");
    Random random = new Random(5);
    List<BitSet> model = Stream.generate(BitSet::new).limit(3).toList();
    for (int step = 0; step < 600; step++) {
      int index = random.nextInt(3);
      LocalDate day = FIRST.plusDays(index);
      BitSet bits = model.get(index);
      int bit = random.nextInt(IDS);
      int before = bits.cardinality();
      switch (random.nextInt(4)) {
        case 0 -> {
          assertThat(activity.mark(day, idOf(bit))).isEqualTo(!bits.get(bit));
          bits.set(bit);
        }
        case 1 -> {
          assertThat(activity.unmark(day, idOf(bit))).isEqualTo(bits.get(bit));
          bits.clear(bit);
        }
        case 2 -> {
          int[] some = random.ints(40, 0, IDS).toArray();
          Arrays.stream(some).forEach(bits::set);
          assertThat(
                  activity.markAll(
                      day, Arrays.stream(some).mapToObj(ActivityBitmapTest::idOf).toList()))
              .isEqualTo(bits.cardinality() - before);
        }
        default -> assertThat(activity.wasActive(day, idOf(bit))).isEqualTo(bits.get(bit));
      }
    }
    assertThat(activity.count(FIRST)).isEqualTo(model.get(0).cardinality());
    assertThat(activity.activeOn(FIRST).sorted().toArray())
        .isEqualTo(model.get(0).stream().mapToLong(ActivityBitmapTest::idOf).sorted().toArray());
    assertThat(activity.countAny(FIRST, FIRST.plusDays(5))).isEqualTo(combine(model, BitSet::or));
    assertThat(activity.countEvery(FIRST, FIRST.plusDays(2)))
        .isPositive()
        .isEqualTo(combine(model, BitSet::and));
    assertThat(activity.countEvery(FIRST, FIRST.plusDays(3))).isZero();
    assertThat(activity.retention(FIRST, FIRST.plusDays(1)))
        .isEqualTo(
            new ActivityBitmap.Retention(
                model.get(0).cardinality(), combine(model.subList(0, 2), BitSet::and)));
    assertThat(activity.retention(FIRST.minusDays(1), FIRST).rate()).isZero();
  }

  private static long combine(List<BitSet> days, BiConsumer<BitSet, BitSet> operation) {
    BitSet result = (BitSet) days.get(0).clone();
    days.forEach(day -> operation.accept(result, day));
    return result.cardinality();
  }

  @Test
  void aBulkOfSeveralCallsToOneBlockLosesNothing() {
    ActivityBitmap activity = ActivityBitmap.of(recipes, "app");
    assertThat(activity.markAll(FIRST, LongStream.range(0, 5500).boxed().toList())).isEqualTo(5500);
    assertThat(activity.countAny(FIRST, FIRST)).isEqualTo(5500);
    assertThatThrownBy(() -> activity.wasActive(FIRST, -1))
        .hasMessageContaining("id must be from 0");
  }
}
