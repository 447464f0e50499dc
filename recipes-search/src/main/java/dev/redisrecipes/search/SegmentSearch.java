package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One query's work in one segment: first it names the pages that it needs, and then it matches and
 * scores.
 */
final class SegmentSearch {
  /** A shorter list is unpacked as fast as it is looked up. */
  private static final int LEAST_BYTES_CACHED = 1024;

  /** The answer to a lookup: the postings of each field. */
  record Found(List<Postings> fields) {
    int bytes() {
      return fields.stream().mapToInt(Postings::bytes).sum();
    }
  }

  private record CacheKey(String segment, Lookup lookup) {}

  final LiveSegment live;
  final int partition;
  private final Segment segment;
  private final Query query;
  private final Clauses clauses;
  private final Pages pages;
  private final Cache<Object, Object> cache;
  private final Map<Lookup, Found> found = new HashMap<>();
  private final Map<Lookup, Segment.Range> blocks = new HashMap<>();

  SegmentSearch(
      LiveSegment live,
      int partition,
      Query query,
      Clauses clauses,
      Pages pages,
      Cache<Object, Object> cache) {
    this.live = live;
    this.partition = partition;
    this.segment = live.segment;
    this.query = query;
    this.clauses = clauses;
    this.pages = pages;
    this.cache = cache;
    for (Lookup lookup : clauses.lookups) {
      Segment.Range range = segment.blocksOf(lookup);
      if (isWorthCaching(range)
          && cache.getIfPresent(new CacheKey(segment.entry.name(), lookup))
              instanceof Found cached) {
        found.put(lookup, cached);
      } else {
        blocks.put(lookup, range);
        pages.want(segment, segment.entriesOf(range));
        if (lookup.withPositions()) {
          pages.want(segment, segment.positionsOf(range));
        }
      }
    }
  }

  /** The postings of a lookup, in the fields that the query searches. */
  List<Postings> postings(Lookup lookup) {
    List<Postings> all = found.computeIfAbsent(lookup, this::unpack).fields();
    return query.weights.isEmpty()
        ? all
        : all.stream()
            .filter(postings -> query.weightOf(segment.fields.get(postings.field)) > 0)
            .toList();
  }

  /** The live documents that meet every condition. */
  int[] matches() {
    List<List<Clauses.Run>> required = new ArrayList<>(clauses.required);
    required.sort(Comparator.comparingLong(this::cost));
    int[] docs = null;
    for (List<Clauses.Run> alternatives : required) {
      int[] any = DocSets.EMPTY;
      for (Clauses.Run run : alternatives) {
        any = DocSets.union(any, match(run, docs));
      }
      if (any.length == 0) {
        return any;
      }
      docs = any;
    }
    docs = docs == null ? IntStream.range(0, segment.size).toArray() : docs;
    if (live.deadCount > 0) {
      docs = DocSets.filter(docs, doc -> !live.dead.get(doc));
    }
    for (Query.Filter filter : query.filters) {
      Object[] column = live.column(filter.key());
      docs = DocSets.filter(docs, doc -> filter.accepts().test(column[doc]));
    }
    for (Clauses.Run run : clauses.excluded) {
      docs = DocSets.minus(docs, match(run, docs));
    }
    return docs;
  }

  /** The relevance of each of these documents. */
  double[] scores(int[] docs, Bm25 bm25) {
    double[] scores = new double[docs.length];
    for (Clauses.Leaf leaf : clauses.scored) {
      for (Postings postings : postings(leaf, docs)) {
        Bm25.Scorer scorer = bm25.scorer(leaf, segment.fields.get(postings.field));
        int[] lengths = segment.lengths[postings.field];
        int i = 0;
        int at = 0;
        while (i < docs.length && at < postings.docs.length) {
          if (docs[i] == postings.docs[at]) {
            scores[i] +=
                leaf.isPrefix()
                    ? scorer.weight()
                    : scorer.score(postings.frequencies[at], lengths[docs[i]]);
            i++;
            at++;
          } else if (docs[i] < postings.docs[at]) {
            i = DocSets.advance(docs, i, postings.docs[at]);
          } else {
            at = DocSets.advance(postings.docs, at, docs[i]);
          }
        }
      }
    }
    return scores;
  }

  private int[] match(Clauses.Run run, int @Nullable [] within) {
    List<Clauses.Leaf> leaves = new ArrayList<>(run.leaves());
    leaves.sort(Comparator.comparingLong(this::cost));
    int[] docs = within;
    for (Clauses.Leaf leaf : leaves) {
      int[] any = DocSets.EMPTY;
      for (Postings postings : postings(leaf, docs)) {
        any = DocSets.union(any, DocSets.intersect(postings.docs, docs));
      }
      docs = any;
    }
    return requireNonNull(docs);
  }

  private List<Postings> postings(Clauses.Leaf leaf, int @Nullable [] within) {
    List<Postings> ofFirst = postings(Lookup.of(leaf, leaf.terms().get(0)));
    if (!leaf.isPhrase()) {
      return ofFirst;
    }
    List<Postings> phrases = new ArrayList<>();
    for (Postings first : ofFirst) {
      List<Postings> terms =
          leaf.terms().stream()
              .flatMap(term -> postings(Lookup.of(leaf, term)).stream())
              .filter(postings -> postings.field == first.field)
              .toList();
      if (terms.size() == leaf.terms().size()) {
        int[] candidates = within;
        for (Postings term : terms) {
          candidates = DocSets.intersect(term.docs, candidates);
        }
        phrases.add(Postings.ofPhrase(terms, requireNonNull(candidates)));
      }
    }
    return phrases;
  }

  private long cost(List<Clauses.Run> alternatives) {
    long sum = 0;
    for (Clauses.Run run : alternatives) {
      long least = Long.MAX_VALUE;
      for (Clauses.Leaf leaf : run.leaves()) {
        least = Math.min(least, cost(leaf));
      }
      sum += least;
    }
    return sum;
  }

  private long cost(Clauses.Leaf leaf) {
    long sum = 0;
    for (Postings postings : postings(Lookup.of(leaf, leaf.terms().get(0)))) {
      sum += postings.docs.length;
    }
    return sum;
  }

  private boolean isWorthCaching(Segment.Range range) {
    return segment.entriesOf(range).length() >= LEAST_BYTES_CACHED;
  }

  private Found unpack(Lookup lookup) {
    Segment.Range range = requireNonNull(blocks.get(lookup));
    TermCursor cursor = new TermCursor(pages.read(segment, segment.entriesOf(range)));
    byte[] term = lookup.term().getBytes(ISO_8859_1);
    List<Postings> fields = new ArrayList<>();
    Map<Integer, BitSet> prefixed = new TreeMap<>();
    while (cursor.next()) {
      int order = cursor.compareTo(term, lookup.isPrefix());
      if (order > 0) {
        break;
      }
      if (order == 0 && lookup.isPrefix()) {
        Arrays.stream(cursor.postings().docs)
            .forEach(prefixed.computeIfAbsent(cursor.field, field -> new BitSet())::set);
      } else if (order == 0) {
        fields.add(
            lookup.withPositions()
                ? cursor
                    .postings()
                    .withPositions(
                        cursor.positionsIn(pages.read(segment, segment.positionsOf(range))))
                : cursor.postings());
      }
    }
    prefixed.forEach((field, docs) -> fields.add(Postings.ofPrefix(field, docs)));
    Found unpacked = new Found(fields);
    if (isWorthCaching(range)) {
      cache.put(new CacheKey(segment.entry.name(), lookup), unpacked);
    }
    return unpacked;
  }
}
