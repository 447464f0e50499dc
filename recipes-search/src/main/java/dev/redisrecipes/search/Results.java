package dev.redisrecipes.search;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One page of a search.
 *
 * @param total how many documents match, on all pages
 * @param counts for each tag of {@link Query#countTags}, how many matches have each value, the
 *     commonest first
 * @param next the cursor of the following page, for {@link Query#after}. It is opaque and URL-safe,
 *     and works on any instance.
 */
public record Results(
    List<Hit> hits, long total, Map<String, Map<String, Long>> counts, Optional<String> next) {
  static final Results NONE = new Results(List.of(), 0, Map.of(), Optional.empty());

  public Results {
    hits = List.copyOf(hits);
    counts = Map.copyOf(counts);
  }

  /** The ids of this page's hits, in order. */
  public List<String> ids() {
    return hits.stream().map(Hit::id).toList();
  }

  /** The counts of one tag. */
  public Map<String, Long> counts(String tag) {
    return counts.getOrDefault(tag, Map.of());
  }
}
