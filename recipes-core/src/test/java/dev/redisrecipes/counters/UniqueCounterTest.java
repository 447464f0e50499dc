package dev.redisrecipes.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.testing.Fixture;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UniqueCounterTest extends Fixture {
  private static final LocalDate MONDAY = LocalDate.of(2024, 1, 1);

  private static void visit(UniqueCounter counter) {
    for (int day = 0; day < 3; day++) {
      counter.addAll(
          MONDAY.plusDays(day),
          IntStream.range(1000 * day, 1000 * day + 2500).mapToObj(i -> "visitor" + i).toList());
    }
    counter.add(MONDAY, "visitor1");
  }

  @Test
  void anExactCounterCountsEachVisitorOnce() {
    UniqueCounter counter = UniqueCounter.of(recipes, "site");
    visit(counter);
    assertThat(counter.count(MONDAY)).isEqualTo(2500);
    assertThat(counter.count(MONDAY.minusDays(2), MONDAY.plusDays(5))).isEqualTo(4500);
    assertThat(counter.count(MONDAY.minusDays(1))).isZero();
    assertThatThrownBy(() -> counter.count(MONDAY, MONDAY.minusDays(1)))
        .hasMessageContaining("after its end");
  }

  @Test
  void anApproximateCounterComesClose() {
    UniqueCounter counter = UniqueCounter.builder(recipes, "site").approximate().build();
    visit(counter);
    assertThat(counter.count(MONDAY)).isBetween(2425L, 2575L);
    assertThat(counter.count(MONDAY, MONDAY.plusDays(6))).isBetween(4365L, 4635L);
    assertThatThrownBy(() -> UniqueCounter.of(recipes, "site").count(MONDAY))
        .hasMessageContainingAll("approximate=true", "approximate=false");
  }
}
