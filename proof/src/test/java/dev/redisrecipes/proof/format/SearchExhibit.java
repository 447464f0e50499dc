package dev.redisrecipes.proof.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.search.Autocomplete;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.Query;
import dev.redisrecipes.search.Results;
import dev.redisrecipes.search.SearchIndex;
import dev.redisrecipes.search.Sort;
import dev.redisrecipes.search.Suggestion;
import dev.redisrecipes.search.Update;
import java.util.Map;
import java.util.stream.IntStream;

final class SearchExhibit implements Exhibit {
  @Override
  public void write(Recipes recipes) {
    SearchIndex index = index(recipes);
    // One at a time, so that some segments are merged and some are not.
    for (int i = 0; i < 40; i++) {
      index.put(
          Document.of("p" + i)
              .text("name", "Fair locks " + i)
              .tag("even", "" + (i % 2 == 0))
              .number("price", i)
              .sortString("title", "T" + i)
              .value("value " + i));
    }
    index.put(Document.of("phone").text("name", "华为 Mate60 Élan"));
    index.update(Update.of("p1").number("price", 100));
    index.delete("p0");

    Autocomplete cities = cities(recipes);
    cities.addAll(IntStream.range(0, 40).mapToObj(i -> "San " + i).toList());
    cities.add(Suggestion.of("São Paulo").withWeight(3).withAliases("sampa").withPayload("GRU"));
  }

  @Override
  public void open(Recipes recipes) {
    SearchIndex index = index(recipes);
    Results dearest =
        index.search(
            Query.parse("\"fair lock\"").sort(Sort.descending("price")).countTags("even").limit(2));
    assertThat(dearest.ids()).containsExactly("p1", "p39");
    assertThat(dearest.counts("even")).isEqualTo(Map.of("false", 20L, "true", 19L));
    assertThat(dearest.hits().get(0).value(String.class)).contains("value 1");
    assertThat(
            index
                .search(Query.parse("lock*").sort(Sort.reverseAlphabetical("title")).limit(1))
                .ids())
        .containsExactly("p9");
    assertThat(index.search("華為 elan mate60").ids()).containsExactly("phone");
    assertThat(index.delete("p2")).isTrue();
    assertThat(index.size()).isEqualTo(39);

    assertThat(cities(recipes).suggest("sa", 2)).containsExactly("São Paulo", "San 0");
    assertThat(cities(recipes).suggestEntries("pau", 1))
        .containsExactly(
            Suggestion.of("São Paulo").withWeight(3).withAliases("sampa").withPayload("GRU"));
  }

  private static SearchIndex index(Recipes recipes) {
    return SearchIndex.builder(recipes, "products").partitions(2).build();
  }

  private static Autocomplete cities(Recipes recipes) {
    return Autocomplete.builder(recipes, "cities").matchEveryWord().build();
  }
}
