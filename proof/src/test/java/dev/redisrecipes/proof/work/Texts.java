package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.search.Autocomplete;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.Query;
import dev.redisrecipes.search.Results;
import dev.redisrecipes.search.SearchIndex;
import java.util.List;

/** A search index that merges its segments as it grows, and an autocomplete. */
final class Texts implements Workload {
  private final Ledger documents = new Ledger("documents");
  private final Ledger words = new Ledger("completions");

  @Override
  public Step join(Recipes client) {
    SearchIndex index = index(client);
    Autocomplete completions = Autocomplete.of(client, "words");
    return random -> {
      // Few words, or the analysis's cache of 65,536 would fill so slowly that it looked like a
      // leak.
      String word = "w" + random.nextInt(500);
      String id =
          documents.write(
              each -> index.put(Document.of(each).text("body", "note " + word).tag("id", each)));
      assertThat(index.search(Query.parse(word).tag("id", id)).ids()).containsExactly(id);
      words.write(completions::add);
    };
  }

  @Override
  public void check(Recipes client) {
    SearchIndex index = index(client);
    Query notes = Query.parse("note").limit(1000);
    List<String> found =
        Workload.everyPage(
            page(index.search(notes)), next -> page(index.search(notes.after(next))));
    documents.assertStoredOnce(found);
    assertThat(index.size()).isEqualTo(found.size());

    Autocomplete completions = Autocomplete.of(client, "words");
    words.assertNoneInvented(completions.suggest("", 100));
  }

  @Override
  public void tidy(Recipes client) {
    index(client).drop();
    Autocomplete.of(client, "words").clear();
  }

  /** With a cache that is full within the soak's first rounds. */
  private static SearchIndex index(Recipes client) {
    return SearchIndex.builder(client, "notes").cacheBytes(128 << 10).build();
  }

  private static Page<String> page(Results results) {
    return new Page<>(results.ids(), results.next());
  }
}
