package dev.redisrecipes.search;

import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;

/** Collects the matches of every segment: their total, their tags' counts, and the best of them. */
final class Ranking {
  record Ranked(Rank rank, SegmentSearch source, int doc) {}

  private final Query query;
  private final Comparator<Rank> order;
  private final long capacity;
  private final PriorityQueue<Ranked> worstFirst;

  /** For each tag, how many matches have each list of values. */
  private final Map<String, Map<Object, long[]>> tagLists = new HashMap<>();

  private long total;
  private long afterCursor;

  /** A lower key than this cannot make the page. */
  private double threshold = Double.NEGATIVE_INFINITY;

  Ranking(Query query) {
    this.query = query;
    order = Rank.order(query.sort);
    capacity = query.limit == 0 ? 0 : query.start.offset() + query.limit;
    worstFirst = new PriorityQueue<>((a, b) -> order.compare(b.rank(), a.rank()));
    query.countedTags.forEach(tag -> tagLists.put(tag, new IdentityHashMap<>()));
  }

  void collect(SegmentSearch source, Bm25 bm25) {
    int[] docs = source.matches();
    total += docs.length;
    if (docs.length == 0) {
      return;
    }
    tagLists.forEach(
        (tag, counts) -> {
          Object[] column = source.live.column(Attributes.tagKey(tag));
          for (int doc : docs) {
            counts.computeIfAbsent(column[doc], list -> new long[1])[0]++;
          }
        });
    if (capacity == 0) {
      return;
    }
    double[] keys = keys(source, docs, bm25);
    Object[] strings =
        query.sort.kind == Sort.Kind.STRING
            ? source.live.column(query.sort.terms.get(0).getKey())
            : null;
    Rank cursor = query.start.after().orElse(null);
    afterCursor += docs.length;
    for (int i = 0; i < docs.length; i++) {
      if (keys[i] < threshold) {
        continue;
      }
      Rank rank =
          new Rank(
              keys[i],
              strings != null && strings[docs[i]] instanceof String string ? string : "",
              source.live.segment.id(docs[i]));
      if (cursor != null && order.compare(rank, cursor) <= 0) {
        afterCursor--;
      } else if (worstFirst.size() < capacity
          || order.compare(rank, worstFirst.element().rank()) < 0) {
        keep(new Ranked(rank, source, docs[i]));
      }
    }
  }

  /** The hits of the page, in order. */
  List<Ranked> page() {
    Ranked[] page = new Ranked[(int) Math.max(0, worstFirst.size() - query.start.offset())];
    for (int i = page.length - 1; i >= 0; i--) {
      page[i] = worstFirst.remove();
    }
    return Arrays.asList(page);
  }

  Results results(List<Ranked> page, List<Hit> hits) {
    Optional<Cursor> next = Optional.empty();
    if (afterCursor > capacity) {
      next =
          Optional.of(
              query.sort.needsRelevance()
                  ? Cursor.at(capacity)
                  : new Cursor(0, Optional.of(page.get(page.size() - 1).rank())));
    }
    Map<String, Map<String, Long>> counts = new HashMap<>();
    tagLists.forEach((tag, lists) -> counts.put(tag, commonestFirst(lists)));
    return new Results(hits, total, counts, next.map(Cursor::encode));
  }

  private void keep(Ranked ranked) {
    if (worstFirst.size() == capacity) {
      worstFirst.remove();
    }
    worstFirst.add(ranked);
    if (worstFirst.size() == capacity) {
      threshold = worstFirst.element().rank().key();
    }
  }

  private double[] keys(SegmentSearch source, int[] docs, Bm25 bm25) {
    Sort sort = query.sort;
    double[] keys = source.scores(docs, bm25);
    for (int i = 0; sort.relevance != 1 && i < keys.length; i++) {
      keys[i] *= sort.relevance;
    }
    double missing = sort.kind == Sort.Kind.SUM ? 0 : Double.NEGATIVE_INFINITY;
    for (Map.Entry<String, Double> term : sort.terms) {
      Object[] column = source.live.column(term.getKey());
      double weight = term.getValue();
      for (int i = 0; i < keys.length; i++) {
        Object value = column[docs[i]];
        keys[i] +=
            value instanceof Double number
                ? weight * number
                : value instanceof String ? 0 : missing;
      }
    }
    return keys;
  }

  private static Map<String, Long> commonestFirst(Map<Object, long[]> lists) {
    Map<String, Long> counts = new HashMap<>();
    lists.forEach(
        (list, count) ->
            ((List<?>) list).forEach(value -> counts.merge((String) value, count[0], Long::sum)));
    return counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .collect(ImmutableMap.toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
