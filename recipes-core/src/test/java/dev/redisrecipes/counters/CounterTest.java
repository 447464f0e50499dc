package dev.redisrecipes.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterTest extends Fixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void countsExactly(boolean vital) throws Exception {
    Counter counter =
        vital ? Counter.builder(recipes, "views").vital().build() : Counter.of(recipes, "views");
    Background.inParallel(
        8, thread -> IntStream.range(0, 50).forEach(i -> counter.increment("home")));
    counter.set("big", Long.MAX_VALUE - 2);
    assertThat(counter.addAll(Map.of("big", 1L, "{x}", -5L)))
        .isEqualTo(Map.of("big", Long.MAX_VALUE - 1, "{x}", -5L));
    assertThatThrownBy(() -> counter.add("big", 2))
        .isInstanceOf(RecipesException.class)
        .hasMessageContaining("overflow");
    counter.reset("{x}");
    assertThat(counter.getAll(List.of("home", "{x}", "big")).values())
        .containsExactly(400L, 0L, Long.MAX_VALUE - 1);
  }

  @Test
  void aLostReplyIsUnknownByDefaultAndRetriedIfVital() {
    FaultProxy proxy = proxy();
    Recipes client = client(proxy.uri());
    Counter vital = Counter.builder(client, "views").vital().build();
    vital.increment("home");
    proxy.dropReplyTo("home");
    assertThatThrownBy(() -> Counter.of(client, "views").increment("home"))
        .isInstanceOf(OutcomeUnknownException.class);
    FaultProxy.Trap trap = proxy.dropReplyTo("home");
    assertThat(vital.increment("home")).isEqualTo(3);
    assertThat(trap.hasSprung()).isTrue();
    assertThat(vital.get("home")).isEqualTo(3);
  }
}
