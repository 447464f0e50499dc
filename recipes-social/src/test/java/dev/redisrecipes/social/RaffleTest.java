package dev.redisrecipes.social;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RaffleTest extends SocialFixture {
  @Test
  void everybodyEntersOnceAndADrawIsRecorded() {
    Raffle raffle = Raffle.of(recipes, "spring");
    assertThat(raffle.enter("a")).isTrue();
    assertThat(raffle.enterAll(ODD_NAMES)).isEqualTo(ODD_NAMES.size() - 1);
    assertThat(raffle.winners("gold")).isEmpty();

    List<String> gold = raffle.draw("gold", 2);
    assertThat(raffle.enter(gold.get(0))).isFalse();
    raffle.enter("late");
    assertThat(Raffle.of(client(), "spring").draw("gold", 2)).isEqualTo(gold);
    assertThatThrownBy(() -> raffle.draw("gold", 3)).hasMessageContaining("2 winners, not 3");
    List<String> rest = raffle.draw("the rest", 600);
    assertThat(rest)
        .hasSize(ODD_NAMES.size() - 1)
        .contains("late")
        .doesNotContainAnyElementsOf(gold)
        .doesNotHaveDuplicates();
    assertThat(raffle.draw("none left", 1)).isEmpty();
    assertThat(raffle.winners("the rest")).contains(rest);
    assertThat(raffle.prizeOf(gold.get(1))).contains("gold");
    assertThat(all(raffle.entrants(5), next -> raffle.entrants(5, next)))
        .hasSize((int) raffle.entrantCount())
        .startsWith("a")
        .endsWith("late");

    raffle.delete();
    assertThat(raffle.hasEntered("a")).isFalse();
    assertThat(keys()).noneMatch(key -> key.contains(":raffle:"));
  }

  @Test
  void earlyAndLateEntrantsHaveTheSameChance() {
    Raffle raffle = Raffle.of(recipes, "spring");
    raffle.enterAll(names("", 4000));
    List<String> winners = raffle.draw("half", 2000);
    assertThat(raffle.winners("half")).contains(winners);
    // 500 are expected of each thousand, and 400 is over seven standard deviations away.
    assertThat(
            winners.stream()
                .collect(
                    Collectors.groupingBy(
                        each -> Integer.parseInt(each) / 1000, Collectors.counting()))
                .values())
        .hasSize(4)
        .allMatch(count -> count > 400 && count < 600);
  }
}
