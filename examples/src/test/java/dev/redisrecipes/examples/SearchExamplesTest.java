package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SearchExamplesTest {
  @Test
  void search() throws Exception {
    assertThat(Examples.outputOf(SearchExample::main))
        .containsExactly("Found iPhone 15", "[p2, p1] of 2, {android=2}", "Under 300: [p2]");
  }

  @Test
  void autocomplete() throws Exception {
    assertThat(Examples.outputOf(AutocompleteExample::main))
        .containsExactly("[Paris, Saint Paul, São Paulo]", "[São Paulo, Paris, Saint Paul]", "PEK");
  }
}
