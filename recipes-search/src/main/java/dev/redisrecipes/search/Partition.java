package dev.redisrecipes.search;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One slot's share of an index, and this JVM's view of it.
 *
 * <p>A partition is one hash. Each write commits an immutable {@link Segment} to the end of its
 * manifest, and the script notes there which older documents that replaces. Writers merge runs of
 * segments as they go. Since nothing else changes, a reader needs only the name of the latest
 * commit to know that all it has cached still holds.
 */
final class Partition {
  private static final Script SYNC = Script.load(Partition.class, "sync", Effect.READ);

  /** A snapshot, with the versions that writers were merging just then. */
  record State(Snapshot snapshot, List<long[]> claims, boolean hasLitter) {
    boolean isClaimed(Segment.Entry entry) {
      return claims.stream()
          .anyMatch(claim -> entry.first() <= claim[1] && entry.last() >= claim[0]);
    }
  }

  final Backend backend;
  final Key key;

  /** Fair, or one thread would sync again and again while those that it has served still wait. */
  private final Lock syncing = new ReentrantLock(true);

  private final AtomicLong syncsBegun = new AtomicLong();
  private long lastCompleteSync;
  private long lastFailedSync;
  private @Nullable UnavailableException lastFailure;
  private volatile State state = new State(Snapshot.ABSENT, List.of(), false);
  private volatile boolean changing = true;

  Partition(Backend backend, Key key) {
    this.backend = backend;
    this.key = key;
  }

  /** The last snapshot, unless it is likely to be out of date. */
  @Nullable Snapshot probableSnapshot() {
    return changing ? null : state.snapshot();
  }

  /**
   * The partition as it stood at some time during this call. Threads that ask together share the
   * work, and its failure: in an outage they would otherwise spend their time limits in turn.
   */
  State sync() {
    long begunBefore = syncsBegun.get();
    syncing.lock();
    try {
      if (lastCompleteSync <= begunBefore) {
        if (lastFailure != null && lastFailedSync > begunBefore) {
          throw new UnavailableException(String.valueOf(lastFailure.getMessage()), lastFailure);
        }
        refresh();
      }
      return state;
    } finally {
      syncing.unlock();
    }
  }

  RecipesException damaged() {
    return new RecipesException(
        key + " lacks a page of its index, which something else has deleted. Rebuild the index.");
  }

  private void refresh() {
    long serial = syncsBegun.incrementAndGet();
    try {
      State newer = load(state.snapshot());
      changing = !newer.snapshot().latest.equals(state.snapshot().latest);
      state = newer;
      lastCompleteSync = serial;
    } catch (UnavailableException e) {
      lastFailure = e;
      lastFailedSync = serial;
      throw e;
    }
  }

  private State load(Snapshot known) {
    Map<String, Segment> opened = new HashMap<>();
    String incomplete = "";
    while (true) {
      Reply reply = backend.run(SYNC.call(key).arg(known.latest).arg(known.version));
      if (reply.size() == 0) {
        return new State(Snapshot.ABSENT, List.of(), false);
      }
      String latest = reply.get(0).asText();
      Snapshot snapshot = latest.equals(known.latest) ? known : follow(known, reply, opened);
      if (snapshot != null) {
        List<long[]> claims =
            reply.get(1).items().stream()
                .map(claim -> new long[] {claim.get(0).asLong(), claim.get(1).asLong()})
                .toList();
        return new State(snapshot, claims, reply.get(2).asLong() == 1);
      }
      if (latest.equals(incomplete)) {
        throw damaged();
      }
      incomplete = latest;
    }
  }

  /** Returns null if a segment was merged away before its head was fetched. */
  private @Nullable Snapshot follow(Snapshot known, Reply reply, Map<String, Segment> opened) {
    Pages pages = new Pages(backend, null);
    Reply heads = reply.get(6);
    for (int i = 0; i < heads.size(); i += 2) {
      String name = heads.get(i).asText();
      for (int page = 0; page < heads.get(i + 1).size(); page++) {
        Reply bytes = heads.get(i + 1).get(page);
        if (bytes.isNil()) {
          throw damaged();
        }
        pages.hold(name, page, bytes.asBytes());
      }
    }
    List<Segment.Entry> entries = new ArrayList<>();
    for (In manifest = new In(reply.get(5).asBytes()); manifest.hasMore(); ) {
      Segment.Entry entry = Segment.Entry.read(manifest);
      entries.add(entry);
      if (known.find(entry) == null && !opened.containsKey(entry.name())) {
        pages.want(entry.name(), 0, entry.headPages());
      }
    }
    var unused = pages.fetchFrom(key);
    List<Segment> segments = new ArrayList<>();
    for (Segment.Entry entry : entries) {
      LiveSegment live = known.find(entry);
      Segment segment =
          live != null
              ? live.segment
              : opened.computeIfAbsent(entry.name(), name -> pages.open(entry).orElse(null));
      if (segment != null) {
        segments.add(segment);
      }
    }
    return segments.size() < entries.size()
        ? null
        : new Snapshot(
            reply.get(0).asText(),
            reply.get(3).asLong(),
            segments,
            reply.get(4).asLong() == 1 ? known : null);
  }
}
