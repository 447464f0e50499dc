package dev.redisrecipes.compact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.testing.Fixture;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest extends Fixture {
  private static List<String> items(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.01})
  void errsAtItsRateAndOnlyForAbsentItems(double rate) {
    BloomFilter filter = BloomFilter.of(recipes, "seen", 5000, rate);
    assertThat(filter.addAll(items("in", 5000))).isBetween(4700L, 5000L);
    assertThat(filter.mightContainEach(items("in", 5000))).containsOnly(true);
    double measured =
        Collections.frequency(filter.mightContainEach(items("out", 20_000)), true) / 20_000.0;
    assertThat(measured).isBetween(0.75 * rate, 1.25 * rate);
    BloomFilter.Fill fill = filter.fill();
    assertThat(fill.estimatedItems()).isBetween(4850L, 5150L);
    assertThat(fill.errorRate()).isBetween(0.85 * rate, 1.15 * rate);
  }

  @Test
  void aLargeFilterIsSplitOverKeys() {
    BloomFilter filter = BloomFilter.of(recipes, "seen", 2_000_000, 0.01);
    assertThat(filter.add("ada")).isTrue();
    assertThat(filter.add("ada")).isFalse();
    assertThat(filter.mightContain("bob")).isFalse();
    filter.addAll(items("in", 100));
    assertThat(keys())
        .filteredOn(key -> key.endsWith("}"))
        .hasSize(5)
        .allMatch(key -> jedis.strlen(key) < 512 << 10);
    filter.clear();
    assertThat(filter.mightContain("ada")).isFalse();
    assertThat(filter.fill()).isEqualTo(new BloomFilter.Fill(0, 0, 0));
  }

  @Test
  void otherOrImpossibleSettingsAreRefused() {
    BloomFilter.of(recipes, "seen", 1000, 0.01).add("a");
    assertThatThrownBy(() -> BloomFilter.of(recipes, "seen", 1000, 0.001).mightContain("a"))
        .hasMessageContainingAll("errorRate=0.01,", "errorRate=0.001,");
    assertThatThrownBy(() -> BloomFilter.of(recipes, "seen", 1000, Double.NaN))
        .hasMessageContaining("error rate");
  }
}
