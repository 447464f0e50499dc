package dev.redisrecipes.counters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.testing.Fixture;
import java.time.LocalDate;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SketchUnionTest extends Fixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 40, 30_000})
  void aLongRangeCountsWhatRedisWould(int visitorsOnBusyDays) {
    UniqueCounter visitors = UniqueCounter.builder(recipes, "site").approximate().build();
    LocalDate today = visitors.today();
    Random random = new Random(visitorsOnBusyDays);
    for (int ago = 0; ago < 500; ago += 25) {
      visitors.addAll(
          today.minusDays(ago),
          random
              .ints(ago % 250 == 0 ? visitorsOnBusyDays : 3, 0, 100_000)
              .mapToObj(id -> "user" + id)
              .toList());
    }
    String[] sketches =
        keys().stream().filter(key -> key.contains(":visitors:{site}:")).toArray(String[]::new);
    assertThat(visitors.count(today.minusDays(499), today)).isEqualTo(jedis.pfcount(sketches));
    assertThat(visitors.count(today.minusDays(900), today.minusDays(600))).isZero();
  }
}
