package dev.redisrecipes.search;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pages that one search or merge reads. It holds them itself, whatever the cache evicts
 * meanwhile.
 */
final class Pages {
  private static final int MOST_A_CALL = 128;

  private record Id(String segment, int page) {}

  /** What a fetch saw of one partition. */
  static final class Outcome {
    String latest = "";
    boolean complete = true;
  }

  private record Request(Outcome outcome, List<Id> ids) {}

  private final Backend backend;
  private final @Nullable Cache<Object, Object> cache;
  private final Map<Id, byte[]> held = new HashMap<>();
  private final Set<Id> wanted = new LinkedHashSet<>();
  private final List<Request> requests = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();

  Pages(Backend backend, @Nullable Cache<Object, Object> cache) {
    this.backend = backend;
    this.cache = cache;
  }

  void want(Segment segment, Segment.Range range) {
    if (range.to() > segment.head.length && range.length() > 0) {
      want(
          segment.entry.name(),
          SegmentFile.pageOf(range.from()),
          SegmentFile.pageOf(range.to() - 1));
    }
  }

  void want(String segment, int first, int last) {
    for (int page = first; page <= last; page++) {
      Id id = new Id(segment, page);
      if (cache != null && cache.getIfPresent(id) instanceof byte[] bytes) {
        held.put(id, bytes);
      } else if (!held.containsKey(id)) {
        wanted.add(id);
      }
    }
  }

  void hold(String segment, int page, byte[] bytes) {
    held.put(new Id(segment, page), bytes);
  }

  /**
   * Adds to the next fetch what has been wanted since the last request. It asks even for nothing if
   * the latest change is to be seen.
   */
  Outcome request(Key partition, boolean seesLatest) {
    Outcome outcome = new Outcome();
    List<List<Id>> chunks =
        wanted.isEmpty() && seesLatest
            ? List.of(List.of())
            : Lists.partition(List.copyOf(wanted), MOST_A_CALL);
    for (List<Id> ids : chunks) {
      Call call = Call.command(Effect.READ, "HMGET").key(partition).arg("latest");
      ids.forEach(id -> call.arg(id.segment() + ":" + id.page()));
      calls.add(call);
      requests.add(new Request(outcome, ids));
    }
    wanted.clear();
    return outcome;
  }

  /**
   * Sends the requests, in one round trip, and fills in their outcomes. A page is missing once its
   * segment has been merged away.
   */
  void fetch() {
    List<Reply> replies = backend.runAll(calls);
    for (int i = 0; i < replies.size(); i++) {
      Request request = requests.get(i);
      Reply reply = replies.get(i);
      request.outcome().latest = reply.get(0).isNil() ? "" : reply.get(0).asText();
      for (int at = 0; at < request.ids().size(); at++) {
        Reply page = reply.get(at + 1);
        if (page.isNil()) {
          request.outcome().complete = false;
          continue;
        }
        held.put(request.ids().get(at), page.asBytes());
        if (cache != null) {
          cache.put(request.ids().get(at), page.asBytes());
        }
      }
    }
    requests.clear();
    calls.clear();
  }

  /** Fetches what is wanted from one partition, and returns whether all of it was there. */
  boolean fetchFrom(Key partition) {
    Outcome outcome = request(partition, false);
    fetch();
    return outcome.complete;
  }

  /** Opens a segment from its fetched head, unless a page of that is missing. */
  Optional<Segment> open(Segment.Entry entry) {
    Out head = new Out();
    for (int page = 0; page <= entry.headPages(); page++) {
      byte[] bytes = held.get(new Id(entry.name(), page));
      if (bytes == null) {
        return Optional.empty();
      }
      head.raw(bytes, 0, page == 0 ? 0 : bytes.length);
    }
    return Optional.of(new Segment(entry, page(entry.name(), 0), head.toBytes()));
  }

  In read(Segment segment, Segment.Range range) {
    if (range.length() == 0) {
      return new In(segment.head, 0, 0);
    }
    if (range.to() <= segment.head.length) {
      return new In(segment.head, range.from(), range.to());
    }
    byte[] bytes = new byte[range.length()];
    int done = 0;
    while (done < bytes.length) {
      byte[] page = page(segment.entry.name(), SegmentFile.pageOf(range.from() + done));
      int from = (range.from() + done) % SegmentFile.PAGE_BYTES;
      int length = Math.min(SegmentFile.PAGE_BYTES - from, bytes.length - done);
      System.arraycopy(page, from, bytes, done, length);
      done += length;
    }
    return new In(bytes);
  }

  private byte[] page(String segment, int page) {
    return requireNonNull(held.get(new Id(segment, page)));
  }
}
