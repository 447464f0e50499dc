package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/**
 * Walks the entries of consecutive dictionary blocks: one for each term and field, in that order.
 */
final class TermCursor {
  private final In entries;
  private int termFrom;
  private int termTo;
  private int count;
  private int docsFrom;
  private int positionsFrom;
  private int positionsTo;
  int field;

  TermCursor(In entries) {
    this.entries = entries;
  }

  boolean next() {
    if (!entries.hasMore()) {
      return false;
    }
    int termLength = entries.count();
    termFrom = entries.at;
    termTo = termFrom + termLength;
    entries.at = termTo;
    field = entries.count();
    count = entries.count();
    positionsFrom = positionsTo;
    positionsTo += entries.count();
    int docsLength = entries.count();
    docsFrom = entries.at;
    entries.at += docsLength;
    return true;
  }

  String term() {
    return new String(entries.bytes, termFrom, termTo - termFrom, ISO_8859_1);
  }

  /** Compares the term, or for a prefix its start, with another. */
  int compareTo(byte[] other, boolean isPrefix) {
    return Arrays.compareUnsigned(
        entries.bytes,
        termFrom,
        isPrefix ? Math.min(termTo, termFrom + other.length) : termTo,
        other,
        0,
        other.length);
  }

  Postings postings() {
    return Postings.decode(field, count, new In(entries.bytes, docsFrom, entries.at));
  }

  /** This entry's part of the positions of the same blocks. */
  In positionsIn(In positions) {
    return new In(positions.bytes, positions.at + positionsFrom, positions.at + positionsTo);
  }
}
