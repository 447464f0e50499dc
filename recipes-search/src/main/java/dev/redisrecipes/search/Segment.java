package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The documents of consecutive commits, and what those commits changed in older ones. It never
 * changes, so any part of it can be cached.
 *
 * <p>Its file has a head, which this class holds, then the dictionary with the postings, the
 * positions and the stored values, which are fetched as queries need them.
 */
final class Segment {
  /** A document's number is its commit's version times this, plus its place in the commit. */
  static final int NUMBERS_A_COMMIT = 1024;

  private static final int ROUGH_BYTES_A_DOCUMENT = 32;
  private static final int ROUGH_BYTES_A_WORD = 5;

  /** A segment's line in the manifest. It holds the commits from {@code first} to {@code last}. */
  record Entry(String name, long first, long last, int headPages, int pages) {
    static Entry read(In in) {
      String name = in.take(SegmentFile.NAME_LENGTH).asText(US_ASCII);
      in.at += Double.BYTES;
      return new Entry(
          name,
          (long) in.real(),
          (long) in.real(),
          (int) in.fixed(Integer.BYTES),
          (int) in.fixed(Integer.BYTES));
    }
  }

  /** A part of the file. */
  record Range(int from, int to) {
    int length() {
      return to - from;
    }
  }

  final Entry entry;
  final byte[] head;
  final long asOf;
  final List<Change> changes = new ArrayList<>();
  final int changeBytes;
  final int size;
  final long[] numbers;
  final List<String> fields = new ArrayList<>();
  final int[][] lengths;
  final Map<String, In> packedColumns = new HashMap<>();
  private final int[] idOffsets;
  private final int[] valueOffsets;
  private final BitSet hasValue = new BitSet();
  private final String[] blockTerms;
  private final int[] entryOffsets;
  private final int[] positionOffsets;
  private final Map<String, Object[]> columns = new ConcurrentHashMap<>();

  Segment(Entry entry, byte[] commitChanges, byte[] head) {
    this.entry = entry;
    this.head = head;
    In in = new In(head);
    asOf = in.number();
    In carried = in.sized();
    changeBytes = carried.end - carried.at + commitChanges.length;
    Change.readAll(carried, changes);
    Change.readAll(new In(commitChanges), changes);

    size = in.count();
    numbers = new long[size];
    idOffsets = new int[size];
    valueOffsets = new int[size + 1];
    long number = entry.first() * NUMBERS_A_COMMIT;
    for (int doc = 0; doc < size; doc++) {
      number += in.number();
      numbers[doc] = number;
      int value = in.count();
      hasValue.set(doc, value > 0);
      valueOffsets[doc + 1] = valueOffsets[doc] + Math.max(0, value - 1);
      idOffsets[doc] = in.at;
      in.sized();
    }

    lengths = new int[in.count()][size];
    for (int[] field : lengths) {
      fields.add(in.text());
      Arrays.setAll(field, doc -> in.count());
    }
    for (int left = in.count(); left > 0; left--) {
      packedColumns.put(in.text(), in.sized());
    }

    In blocks = in.sized();
    List<String> terms = new ArrayList<>();
    IntStream.Builder entrySizes = IntStream.builder().add(in.at);
    IntStream.Builder positionSizes = IntStream.builder().add(0);
    while (blocks.hasMore()) {
      terms.add(blocks.sized().asText(ISO_8859_1));
      entrySizes.add(blocks.count());
      positionSizes.add(blocks.count());
    }
    blockTerms = terms.toArray(String[]::new);
    entryOffsets = offsets(entrySizes, 0);
    positionOffsets = offsets(positionSizes, entryOffsets[blockTerms.length]);
  }

  In id(int doc) {
    return new In(head, idOffsets[doc], head.length).sized();
  }

  Optional<Range> value(int doc) {
    int base = positionOffsets[blockTerms.length];
    return hasValue.get(doc)
        ? Optional.of(new Range(base + valueOffsets[doc], base + valueOffsets[doc + 1]))
        : Optional.empty();
  }

  long roughBytes(int doc) {
    long bytes = ROUGH_BYTES_A_DOCUMENT + (long) valueOffsets[doc + 1] - valueOffsets[doc];
    for (int[] field : lengths) {
      bytes += (long) ROUGH_BYTES_A_WORD * field[doc];
    }
    return bytes;
  }

  int bytes() {
    return positionOffsets[blockTerms.length] + valueOffsets[size];
  }

  /** An attribute of every document, kept for the next query if any has it. */
  Object[] column(String key) {
    return packedColumns.containsKey(key)
        ? columns.computeIfAbsent(key, this::unpack)
        : unpack(key);
  }

  Object[] unpack(String key) {
    In packed = packedColumns.get(key);
    return Column.decode(packed == null ? new In(head, 0, 0) : packed.copy(), size);
  }

  /** The blocks that may hold what is looked up. */
  Range blocksOf(Lookup lookup) {
    int first = blockOf(lookup.term());
    return new Range(
        Math.max(0, first), (lookup.isPrefix() ? blockOf(lookup.upperBound()) : first) + 1);
  }

  Range allBlocks() {
    return new Range(0, blockTerms.length);
  }

  Range entriesOf(Range blocks) {
    return new Range(entryOffsets[blocks.from()], entryOffsets[blocks.to()]);
  }

  Range positionsOf(Range blocks) {
    return new Range(positionOffsets[blocks.from()], positionOffsets[blocks.to()]);
  }

  private int blockOf(String term) {
    int found = Arrays.binarySearch(blockTerms, term);
    return found < 0 ? -found - 2 : found;
  }

  private static int[] offsets(IntStream.Builder sizes, int start) {
    int[] offsets = sizes.build().toArray();
    offsets[0] += start;
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] += offsets[i - 1];
    }
    return offsets;
  }
}
