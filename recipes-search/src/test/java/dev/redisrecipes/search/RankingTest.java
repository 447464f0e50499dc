package dev.redisrecipes.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.redisrecipes.testing.Fixture;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;
import org.junit.jupiter.api.Test;

class RankingTest extends Fixture {
  private static final List<String> WORDS =
      List.of(
          "the",
          "of",
          "lock",
          "locks",
          "locking",
          "queue",
          "Queues",
          "waiting",
          "waits",
          "server's",
          "running",
          "clock",
          "tokens",
          "replica",
          "failed",
          "memory");

  @Test
  void scoresAreThoseOfLucene() throws IOException {
    Random random = new Random(5);
    IntFunction<String> text =
        length ->
            random
                .ints(length, 1, WORDS.size() + 1)
                .mapToObj(n -> WORDS.get(random.nextInt(n)))
                .collect(Collectors.joining(" "));
    List<String> texts = random.ints(300, 1, 120).mapToObj(text).toList();
    SearchIndex index = SearchIndex.builder(recipes, "ranked").partitions(2).build();
    index.putAll(
        IntStream.range(0, texts.size())
            .mapToObj(i -> Document.of("" + i).text("body", texts.get(i)))
            .toList());
    try (Analyzer english = new EnglishAnalyzer();
        ByteBuffersDirectory directory = new ByteBuffersDirectory();
        IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(english))) {
      for (String each : texts) {
        writer.addDocument(List.of(new TextField("body", each, Field.Store.NO)));
      }
      try (DirectoryReader reader = DirectoryReader.open(writer)) {
        for (String question :
            List.of(
                "memory", "the failing replicas", "locked queue of a server", "run clocks token")) {
          ScoreDoc[] expected =
              new IndexSearcher(reader)
                  .search(new QueryBuilder(english).createBooleanQuery("body", question), 300)
                  .scoreDocs;
          List<Hit> hits = index.search(Query.anyOf(question).limit(300)).hits();
          Map<String, Double> scores = hits.stream().collect(Collectors.toMap(Hit::id, Hit::score));
          assertThat(hits)
              .isNotEmpty()
              .hasSize(expected.length)
              .isSortedAccordingTo(Comparator.comparingDouble(Hit::score).reversed());
          for (ScoreDoc doc : expected) {
            assertThat(scores.get("" + doc.doc)).isCloseTo(doc.score, within(1e-5));
          }
        }
      }
    }
  }

  @Test
  void weightsAndSumsAreChosenByTheQuery() {
    SearchIndex index = SearchIndex.of(recipes, "posts");
    index.put(Document.of("a").text("title", "lock").text("body", "other").number("votes", 1));
    index.put(Document.of("b").text("title", "other").text("body", "lock").number("votes", 50));
    Query lock = Query.parse("lock");
    assertThat(index.search(lock.weight("title", 3)).ids()).containsExactly("a", "b");
    assertThat(index.search(lock.weight("body", 3)).ids()).containsExactly("b", "a");
    assertThat(index.search(lock.weight("title", 0)).ids()).containsExactly("b");
    assertThat(
            index.search(lock.weight("title", 3).sort(Sort.relevance().plus("votes", 0.1))).ids())
        .containsExactly("b", "a");
    Results first = index.search(lock.limit(1));
    assertThat(index.search(lock.after(first.next().orElseThrow())))
        .isEqualTo(index.search(lock.offset(1)));
    assertThat(index.search(lock.offset(1)).ids()).containsExactly("b");
    assertThat(index.search(lock.offset(9)).hits()).isEmpty();
  }
}
