package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lays out the file of a {@link Segment}. Documents come in order, and terms in order. */
final class SegmentWriter {
  private static final int BLOCK_BYTES = 512;

  final Out changes = new Out();
  private final List<String> fields;
  private final int[][] lengths;
  private final Map<String, Column> columns = new TreeMap<>();
  private final Out documents = new Out();
  private final Out blocks = new Out();
  private final Out entries = new Out();
  private final Out positions = new Out();
  private final Out values = new Out();
  private final int size;
  private long lastNumber;
  private String lastTerm = "";
  private int blockStart;
  private int blockPositionsStart;

  /** For this many documents, with these text fields in ascending order. */
  SegmentWriter(int size, List<String> fields) {
    this.size = size;
    this.fields = fields;
    this.lengths = new int[fields.size()][size];
  }

  /** Adds a document, whose number counts from the first that the segment could hold. */
  void document(long number, In id, @Nullable In value) {
    documents.number(number - lastNumber);
    lastNumber = number;
    documents.number(value == null ? 0 : value.end - value.at + 1L);
    documents.sized(id.toBytes());
    if (value != null) {
      values.raw(value.bytes, value.at, value.end);
    }
  }

  void length(int field, int doc, int words) {
    lengths[field][doc] = words;
  }

  Column column(String key) {
    return columns.computeIfAbsent(key, ignored -> new Column());
  }

  void term(String term, int field, PostingsWriter postings) {
    // A long list gets a block to itself, so that the terms beside it are cheap to fetch.
    if (!term.equals(lastTerm)
        && (entries.size() == 0
            || entries.size() - blockStart + postings.docs.size() > BLOCK_BYTES)) {
      endBlock();
      blocks.sized(term.getBytes(ISO_8859_1));
    }
    lastTerm = term;
    entries.sized(term.getBytes(ISO_8859_1));
    entries.number(field);
    entries.number(postings.count);
    entries.number(postings.positions.size());
    entries.sized(postings.docs);
    positions.raw(postings.positions);
  }

  /** Ends the file, which reflects all changes up to the version {@code asOf}. */
  SegmentFile finish(long asOf) {
    endBlock();
    Out head = new Out();
    head.number(asOf);
    head.sized(changes);
    head.number(size);
    head.raw(documents);
    head.number(fields.size());
    for (int field = 0; field < fields.size(); field++) {
      head.text(fields.get(field));
      for (int length : lengths[field]) {
        head.number(length);
      }
    }
    columns.values().removeIf(column -> column.out.size() == 0);
    head.number(columns.size());
    columns.forEach(
        (key, column) -> {
          head.text(key);
          head.sized(column.out);
        });
    head.sized(blocks);
    return new SegmentFile(head, entries, positions, values);
  }

  private void endBlock() {
    if (entries.size() > 0) {
      blocks.number(entries.size() - blockStart);
      blocks.number(positions.size() - blockPositionsStart);
      blockStart = entries.size();
      blockPositionsStart = positions.size();
    }
  }
}
