package dev.redisrecipes.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.RefusedException;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AutocompleteTest extends Fixture {
  @Test
  void completesAnyScriptAsFirstWritten() {
    Autocomplete names = Autocomplete.of(recipes, "names");
    assertThat(
            names.addAll(
                List.of(
                    "Élodie",
                    "ÉLODIE",
                    "Οδός",
                    "Москва",
                    "مُحَمَّد",
                    "華為手機",
                    " New  York",
                    "Newark")))
        .isEqualTo(7);
    Map.of(
            "ELO",
            "Élodie",
            "ΟΔΟΣ",
            "Οδός",
            "МОС",
            "Москва",
            "محم",
            "مُحَمَّد",
            "华为",
            "華為手機",
            "new ",
            "New  York")
        .forEach((typed, text) -> assertThat(names.suggest(typed, 10)).containsExactly(text));
    assertThat(names.suggest("york", 10)).isEmpty();
    names.clear();
    assertThat(names.suggest("", 10)).isEmpty();
  }

  @Test
  void matchesWordsAndAliases() {
    Autocomplete shop = Autocomplete.builder(recipes, "shop").matchEveryWord().build();
    Suggestion phone =
        Suggestion.of("华为Mate 智能手机")
            .withWeight(2)
            .withPayload("sku-1")
            .withAliases("huawei shouji");
    shop.add(phone);
    assertThat(shop.add(phone.text())).isFalse();
    for (String typed : List.of("mate", "能手", "shou", "华")) {
      assertThat(shop.suggestEntries(typed, 5)).containsExactly(phone);
    }
    assertThat(shop.suggest("ate", 5)).isEmpty();
    assertThatThrownBy(() -> Autocomplete.of(recipes, "shop").suggest("a", 1))
        .isInstanceOf(RefusedException.class);
    assertThatThrownBy(() -> shop.add(" ")).hasMessageContaining("blank");
  }

  @Test
  void aRaiseWhoseReplyIsLostCountsOnce() {
    FaultProxy proxy = proxy();
    Autocomplete names = Autocomplete.of(client(proxy.uri()), "names");
    names.add("Ada");
    FaultProxy.Trap trap = proxy.dropReplyTo("raise");
    assertThat(names.raise("ada", 1.5)).isTrue();
    assertThat(trap.hasSprung()).isTrue();
    assertThat(names.suggestEntries("a", 1)).containsExactly(Suggestion.of("Ada").withWeight(1.5));
    assertThat(names.raise("bob", 1)).isFalse();
  }

  @Test
  void agreesWithBruteForce() {
    Random random = new Random(7);
    Autocomplete words = Autocomplete.builder(recipes, "words").matchEveryWord().build();
    IntFunction<String> letters =
        count ->
            random
                .ints(count, 0, 5)
                .mapToObj(n -> "aaabc".substring(n, n + 1))
                .collect(Collectors.joining());
    Map<String, Integer> model = new TreeMap<>();
    while (model.size() < 900) {
      model.put(
          letters.apply(1 + random.nextInt(6))
              + (random.nextBoolean() ? " aa" : " " + letters.apply(3)),
          random.nextInt(9) - 2);
    }
    words.addAllEntries(
        model.keySet().stream()
            .map(text -> Suggestion.of(text).withWeight(model.get(text)))
            .toList());
    while (!model.isEmpty()) {
      String prefix = letters.apply(random.nextInt(4));
      int count = random.nextBoolean() ? 100 : 10;
      List<String> best =
          model.keySet().stream()
              .filter(text -> (" " + text).contains(" " + prefix))
              .sorted(Comparator.comparing(text -> -model.get(text)))
              .limit(count)
              .toList();
      assertThat(words.suggest(prefix, count)).as(prefix).isEqualTo(best);
      List<String> chosen =
          best.subList(0, Math.min(best.size(), random.nextInt(10) == 0 ? 40 : 3));
      if (random.nextBoolean()) {
        assertThat(words.removeAll(chosen)).isEqualTo(chosen.size());
        chosen.forEach(model::remove);
      } else if (!chosen.isEmpty()) {
        int amount = random.nextInt(12) - 9;
        words.raise(chosen.get(0), amount);
        model.merge(chosen.get(0), amount, Integer::sum);
      }
    }
    assertThat(keys()).noneMatch(key -> key.endsWith("{words}"));
  }
}
