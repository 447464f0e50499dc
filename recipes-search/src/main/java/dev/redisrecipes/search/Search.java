package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Backend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * One query. It bets that the snapshots in this JVM are current, and the round trip that fetches
 * its missing pages also checks that. If a partition has moved on, it catches up and goes again.
 */
final class Search {
  private final Backend backend;
  private final Generation generation;
  private final Query query;
  private final Clauses clauses;
  private final Cache<Object, Object> cache;
  private final Pages pages;
  private final Snapshot[] snapshots;

  /** Whether each snapshot is known to hold every write that ended before the query began. */
  private final boolean[] current;

  Search(
      Backend backend,
      Generation generation,
      Query query,
      Analysis analysis,
      Cache<Object, Object> cache) {
    this.backend = backend;
    this.generation = generation;
    this.query = query;
    this.cache = cache;
    clauses = new Clauses(query, analysis);
    pages = new Pages(backend, cache);
    snapshots = new Snapshot[generation.partitions.size()];
    current = new boolean[snapshots.length];
  }

  Results run() {
    for (int i = 0; i < snapshots.length; i++) {
      Snapshot probable = generation.partitions.get(i).probableSnapshot();
      if (probable == null) {
        catchUp(i);
      } else {
        snapshots[i] = probable;
      }
    }
    while (true) {
      List<SegmentSearch> segments = new ArrayList<>();
      if (!fetch(partition -> plan(partition, segments))) {
        continue;
      }
      generation.checkNotGone(Arrays.asList(snapshots));
      Ranking ranking = new Ranking(query);
      Bm25 bm25 = new Bm25(query, segments);
      segments.forEach(segment -> ranking.collect(segment, bm25));
      List<Ranking.Ranked> page = ranking.page();
      if (fetch(partition -> wantValues(partition, page))) {
        return ranking.results(page, Lists.transform(page, this::hit));
      }
    }
  }

  private void plan(int partition, List<SegmentSearch> segments) {
    for (LiveSegment live : snapshots[partition].segments) {
      if (live.liveCount() > 0) {
        segments.add(new SegmentSearch(live, partition, query, clauses, pages, cache));
      }
    }
  }

  private void wantValues(int partition, List<Ranking.Ranked> page) {
    for (Ranking.Ranked ranked : page) {
      Segment segment = ranked.source().live.segment;
      if (ranked.source().partition == partition) {
        segment.value(ranked.doc()).ifPresent(range -> pages.want(segment, range));
      }
    }
  }

  /** Fetches what is wanted of each partition. Returns false if a snapshot had to be replaced. */
  private boolean fetch(IntConsumer wants) {
    Pages.Outcome[] outcomes = new Pages.Outcome[snapshots.length];
    for (int i = 0; i < outcomes.length; i++) {
      wants.accept(i);
      outcomes[i] = pages.request(generation.partitions.get(i).key, !current[i]);
    }
    pages.fetch();
    boolean usable = true;
    for (int i = 0; i < outcomes.length; i++) {
      String latest = snapshots[i].latest;
      current[i] |= outcomes[i].latest.equals(latest);
      if (!current[i] || !outcomes[i].complete) {
        catchUp(i);
        usable = false;
        if (!outcomes[i].complete && snapshots[i].latest.equals(latest)) {
          throw generation.partitions.get(i).damaged();
        }
      }
    }
    return usable;
  }

  private void catchUp(int partition) {
    snapshots[partition] = generation.partitions.get(partition).sync().snapshot();
    current[partition] = true;
  }

  private Hit hit(Ranking.Ranked ranked) {
    Segment segment = ranked.source().live.segment;
    String id = ranked.rank().id().asText(UTF_8);
    return new Hit(
        id,
        query.sort.kind == Sort.Kind.SUM ? ranked.rank().key() : 0,
        segment
            .value(ranked.doc())
            .map(range -> new StoredValue(backend, id, pages.read(segment, range).toBytes())));
  }
}
