package dev.redisrecipes.benchmarks.search;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Lists;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.search.SearchIndex;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;

/**
 * The top 20 and the total for one to three words of a random dictionary entry. No client repeats a
 * query.
 */
public final class SearchQuery implements Scenario {
  @Override
  public void run(Bench chosen) throws Exception {
    Engines engines = new Engines(chosen);
    Bench bench = engines.bench;
    engines.loadRecipes();
    engines.loadRediSearch();
    engines.loadTextbook();
    List<List<String>> queries = engines.gcide.queries(bench.isQuick() ? 400_000 : 1_000_000);
    for (List<String> query : queries.subList(0, 300)) {
      checkState(
          engines.searchRecipes(engines.index, query) >= engines.searchTextbook(query),
          "Missed matches of %s",
          query);
    }
    Iterator<List<String>> unasked = queries.listIterator(300);
    SearchIndex uncached = SearchIndex.builder(bench.recipes(), "gcide").cacheBytes(0).build();
    Contender ours =
        Once.each("SearchIndex", unasked, query -> engines.searchRecipes(engines.index, query) > 0);
    bench.race(
        "1 thread",
        1,
        ours,
        Once.each("RediSearch", queries, query -> engines.searchRediSearch(query) > 0),
        Once.each("textbook", queries, query -> engines.searchTextbook(query) > 0),
        Once.each(
            "SearchIndex with no cache",
            queries,
            query -> engines.searchRecipes(uncached, query) > 0));

    SearchIndex newcomer = SearchIndex.of(bench.recipes(), "gcide");
    System.out.printf(
        Locale.ROOT,
        "A new client: first query %.0f ms, then %,.0f a second over its first 1,000%n",
        1000 * Once.seconds(() -> engines.searchRecipes(newcomer, unasked.next())),
        1000
            / Once.seconds(
                () ->
                    IntStream.range(0, 1000)
                        .forEach(i -> engines.searchRecipes(newcomer, unasked.next()))));

    SearchIndex writer = SearchIndex.of(bench.recipes(), "gcide");
    Random random = new Random(2);
    ScheduledExecutorService writing = Executors.newSingleThreadScheduledExecutor();
    Future<?> writes =
        writing.scheduleAtFixedRate(
            () -> writer.put(engines.document(random.nextInt(engines.gcide.texts.size()))),
            0,
            2,
            MILLISECONDS);
    bench.race(
        "while another client puts 500 a second",
        1,
        ours,
        Once.each(
            "RediSearch, not written to",
            Lists.reverse(queries),
            query -> engines.searchRediSearch(query) > 0));
    checkState(!writes.isDone(), "The writer failed");
    writing.shutdown();
  }
}
