package dev.redisrecipes.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.testing.Fixture;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FiltersTest extends Fixture {
  private SearchIndex fruit;

  @BeforeEach
  void stock() {
    fruit = SearchIndex.of(recipes, "fruit");
    fruit.put(Document.of("apple").tag("color", "red", "green").sortString("name", "Äpple"));
    fruit.put(Document.of("banana").tag("color", "yellow").sortString("name", "banana"));
    fruit.put(Document.of("cherry").tag("color", "red").sortString("name", "Cherry"));
    fruit.put(Document.of("date").sortString("name", "date"));
  }

  private List<String> ids(Query query) {
    return fruit.search(query).ids();
  }

  @Test
  void anExcludedTagKeepsDocumentsThatLackTheTag() {
    assertThat(ids(Query.all().withoutTag("color", "green", "yellow")))
        .containsExactlyInAnyOrder("cherry", "date");
    assertThat(ids(Query.all().tag("color", "red").withoutTag("color", "green")))
        .containsExactly("cherry");
  }

  @Test
  void reverseOrderIgnoresCaseAndAccents() {
    assertThat(ids(Query.all().sort(Sort.reverseAlphabetical("name"))))
        .containsExactly("date", "cherry", "banana", "apple");
  }
}
