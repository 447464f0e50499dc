package dev.redisrecipes.search;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.SmallFloat;

/**
 * BM25 as Lucene computes it, for each field. Its statistics count the live documents of all
 * partitions, so a score depends neither on partitions nor on what compaction has left.
 */
final class Bm25 {
  private static final double K1 = 1.2;
  private static final double B = 0.75;

  /** Lucene rounds a length to one byte, which is exact below this. */
  private static final int EXACT_LENGTHS = 40;

  record Scorer(double weight, double perWord) {
    double score(int frequency, int length) {
      int rounded =
          length < EXACT_LENGTHS ? length : SmallFloat.byte4ToInt(SmallFloat.intToByte4(length));
      return weight * frequency / (frequency + K1 * (1 - B) + perWord * rounded);
    }
  }

  private final Query query;
  private final List<SegmentSearch> segments;
  private final Map<Map.Entry<Clauses.Leaf, String>, Scorer> scorers = new HashMap<>();

  Bm25(Query query, List<SegmentSearch> segments) {
    this.query = query;
    this.segments = segments;
  }

  Scorer scorer(Clauses.Leaf leaf, String field) {
    return scorers.computeIfAbsent(Map.entry(leaf, field), ignored -> compute(leaf, field));
  }

  private Scorer compute(Clauses.Leaf leaf, String name) {
    if (leaf.isPrefix()) {
      return new Scorer(query.weightOf(name), 0);
    }
    long docs = 0;
    long words = 0;
    long[] docsWithTerm = new long[leaf.terms().size()];
    for (SegmentSearch search : segments) {
      int field = search.live.segment.fields.indexOf(name);
      if (field < 0) {
        continue;
      }
      docs += search.live.docsWithWords[field];
      words += search.live.words[field];
      for (int i = 0; i < docsWithTerm.length; i++) {
        for (Postings postings : search.postings(Lookup.of(leaf, leaf.terms().get(i)))) {
          docsWithTerm[i] += postings.field == field ? search.live.liveAmong(postings.docs) : 0;
        }
      }
    }
    double rarity = 0;
    for (long with : docsWithTerm) {
      // A field of stop words alone has terms but no length.
      rarity += Math.log(1 + (Math.max(0, docs - with) + 0.5) / (with + 0.5));
    }
    return new Scorer(query.weightOf(name) * rarity, K1 * B * docs / Math.max(1, words));
  }
}
