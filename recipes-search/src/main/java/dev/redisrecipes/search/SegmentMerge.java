package dev.redisrecipes.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;

/**
 * Writes consecutive segments as one, without their dead documents and with their patches applied.
 */
final class SegmentMerge {
  /** One input, and where its documents and fields go. */
  private static final class Source implements Comparable<Source> {
    final int order;
    final LiveSegment live;
    final TermCursor cursor;
    final In positions;
    final int[] newDocs;
    final int[] newFields;
    String term = "";

    Source(int order, LiveSegment live, List<String> fields, Pages pages) {
      Segment segment = live.segment;
      this.order = order;
      this.live = live;
      cursor = new TermCursor(pages.read(segment, segment.entriesOf(segment.allBlocks())));
      positions = pages.read(segment, segment.positionsOf(segment.allBlocks()));
      newDocs = new int[segment.size];
      newFields = segment.fields.stream().mapToInt(fields::indexOf).toArray();
    }

    int field() {
      return newFields[cursor.field];
    }

    void advance(Queue<Source> queue) {
      if (cursor.next()) {
        term = cursor.term();
        queue.add(this);
      }
    }

    @Override
    public int compareTo(Source other) {
      int byTerm = term.compareTo(other.term);
      return byTerm != 0
          ? byTerm
          : field() != other.field() ? field() - other.field() : order - other.order;
    }
  }

  private final List<Source> sources = new ArrayList<>();
  private final SegmentWriter writer;

  private SegmentMerge(List<LiveSegment> inputs, Pages pages) {
    List<String> fields =
        inputs.stream()
            .filter(input -> input.liveCount() > 0)
            .flatMap(input -> input.segment.fields.stream())
            .distinct()
            .sorted()
            .toList();
    writer = new SegmentWriter(inputs.stream().mapToInt(LiveSegment::liveCount).sum(), fields);
    for (LiveSegment input : inputs) {
      if (input.liveCount() > 0) {
        sources.add(new Source(sources.size(), input, fields, pages));
      }
    }
  }

  /**
   * Merges a run of a snapshot's segments. All pages of those with live documents have been
   * fetched.
   */
  static SegmentFile of(Snapshot snapshot, MergePolicy.Run run, Pages pages) {
    List<LiveSegment> inputs = run.of(snapshot);
    SegmentMerge merge = new SegmentMerge(inputs, pages);
    merge.copyDocuments(inputs.get(0).segment.entry.first() * Segment.NUMBERS_A_COMMIT, pages);
    merge.copyTerms();
    merge.carryChanges(snapshot, run);
    return merge.writer.finish(snapshot.version);
  }

  private void copyDocuments(long firstNumber, Pages pages) {
    int next = 0;
    for (Source source : sources) {
      Segment segment = source.live.segment;
      for (int doc = 0; doc < segment.size; doc++) {
        if (source.live.dead.get(doc)) {
          source.newDocs[doc] = -1;
          continue;
        }
        writer.document(
            segment.numbers[doc] - firstNumber,
            segment.id(doc),
            segment.value(doc).map(range -> pages.read(segment, range)).orElse(null));
        for (int field = 0; field < source.newFields.length; field++) {
          writer.length(source.newFields[field], next, segment.lengths[field][doc]);
        }
        source.newDocs[doc] = next++;
      }
      for (String key : source.live.columnKeys()) {
        Object[] values = source.live.unpack(key);
        Column column = writer.column(key);
        for (int doc = 0; doc < values.length; doc++) {
          if (source.newDocs[doc] >= 0) {
            column.add(source.newDocs[doc], values[doc]);
          }
        }
      }
    }
  }

  private void copyTerms() {
    Queue<Source> queue = new PriorityQueue<>();
    sources.forEach(source -> source.advance(queue));
    PostingsWriter merged = new PostingsWriter();
    while (!queue.isEmpty()) {
      String term = queue.element().term;
      int field = queue.element().field();
      while (!queue.isEmpty()
          && queue.element().field() == field
          && queue.element().term.equals(term)) {
        Source source = queue.remove();
        copyPostings(source, merged);
        source.advance(queue);
      }
      if (merged.count > 0) {
        writer.term(term, field, merged);
      }
      merged.clear();
    }
  }

  private static void copyPostings(Source source, PostingsWriter merged) {
    Postings postings = source.cursor.postings();
    In positions = source.cursor.positionsIn(source.positions);
    int copied = positions.at;
    for (int i = 0; i < postings.docs.length; i++) {
      int doc = source.newDocs[postings.docs[i]];
      int from = positions.at;
      for (int left = source.live.deadCount == 0 ? 0 : postings.frequencies[i];
          left > 0 && positions.hasMore();
          left--) {
        positions.number();
      }
      if (doc >= 0) {
        merged.add(doc, postings.frequencies[i]);
      } else {
        merged.positions.raw(positions.bytes, copied, from);
        copied = positions.at;
      }
    }
    merged.positions.raw(positions.bytes, copied, positions.end);
  }

  /** Keeps, one for each document, the changes that older segments do not yet reflect. */
  private void carryChanges(Snapshot snapshot, MergePolicy.Run run) {
    Map<Long, Attributes> patches = new TreeMap<>();
    for (LiveSegment input : run.of(snapshot)) {
      for (Change change : input.segment.changes) {
        // A document's deletion is its last change, and leaves none of its patches needed.
        if (snapshot.needs(change, input.segment, run.from())) {
          patches
              .computeIfAbsent(change.number(), ignored -> new Attributes())
              .decode(change.patch().copy());
        }
      }
    }
    patches.forEach((number, patch) -> Change.write(writer.changes, number, patch.encode()));
  }
}
