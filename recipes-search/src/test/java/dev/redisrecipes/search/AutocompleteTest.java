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
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "coca c|Coca-Cola",
        "coca-c|Coca-Cola",
        "obr|O’Brien",
        "o'b|O’Brien",
        "st l|St. Louis",
        "ㅅ|서울",
        "성|서울",
        "서우|서울",
        "고|과자",
        "달|닭"
      })
  void findsWhatIsTypedLooselyOrHalfway(String typed, String text) {
    Autocomplete names = Autocomplete.of(recipes, "names");
    names.addAll(List.of(text, "unrelated"));
    assertThat(names.suggest(typed, 10)).containsExactly(text);
    names.remove(text);
    assertThat(names.suggest(typed, 10)).isEmpty();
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

  @Test
  void agreesWithBruteForceWhereTextsPartInMidPhrase() {
    Random random = new Random(11);
    Autocomplete titles = Autocomplete.of(recipes, "titles");
    String phrase = "thequickbrownfoxjumps";
    Map<String, Integer> model = new TreeMap<>();
    for (int round = 0; round < 150; round++) {
      // Later texts leave the phrase ever sooner, inside stretches that share one list.
      String stem = phrase.substring(0, Math.max(1 + random.nextInt(21), 21 - round / 5));
      Map<String, Integer> added = new TreeMap<>();
      for (int i = random.nextInt(40); i > 0; i--) {
        added.put(stem + (i == 1 ? "" : "zz" + random.nextInt(300)), random.nextInt(50));
      }
      titles.addAllEntries(
          added.keySet().stream()
              .map(text -> Suggestion.of(text).withWeight(added.get(text)))
              .toList());
      model.putAll(added);
      for (int probe = 0; probe < 4; probe++) {
        String prefix =
            phrase.substring(0, random.nextInt(22)) + "zz1".substring(0, random.nextInt(4));
        List<String> best =
            model.keySet().stream()
                .filter(text -> text.startsWith(prefix))
                .sorted(Comparator.comparing(text -> -model.get(text)))
                .limit(100)
                .toList();
        assertThat(titles.suggest(prefix, 100)).as(prefix).isEqualTo(best);
        if (random.nextInt(12) == 0) {
          titles.removeAll(best);
          best.forEach(model::remove);
        }
      }
    }
    titles.removeAll(List.copyOf(model.keySet()));
    assertThat(keys()).noneMatch(key -> key.endsWith("{titles}"));
  }

  @Test
  void keepsOneListForASharedPhrase() {
    Autocomplete shop = Autocomplete.of(recipes, "boilerplate");
    String phrase = "官方旗舰店正品保障全国联保七天无理由退换货包邮";
    shop.addAll(IntStream.range(100, 500).mapToObj(n -> phrase + n).toList());
    assertThat(shop.suggest("官方", 2)).containsExactly(phrase + 100, phrase + 101);
    String key =
        keys().stream().filter(name -> name.endsWith("{boilerplate}")).findAny().orElseThrow();
    assertThat(jedis.zcard(key)).isLessThan(400 * 4);
  }
}
