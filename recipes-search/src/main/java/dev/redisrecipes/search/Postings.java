package dev.redisrecipes.search;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The documents of a segment that have a term, a phrase or a prefix in one field. */
final class Postings {
  private static final int[] NO_INTS = {};

  final int field;
  final int[] docs;
  final int[] frequencies;

  /** Where each document's positions begin, and at the end their count. */
  private final int[] starts;

  private final int[] positions;

  Postings(int field, int[] docs, int[] frequencies) {
    this(field, docs, frequencies, NO_INTS, NO_INTS);
  }

  private Postings(int field, int[] docs, int[] frequencies, int[] starts, int[] positions) {
    this.field = field;
    this.docs = docs;
    this.frequencies = frequencies;
    this.starts = starts;
    this.positions = positions;
  }

  /** Unpacks what {@link PostingsWriter} packed. */
  static Postings decode(int field, int count, In in) {
    int[] docs = new int[count];
    int[] frequencies = new int[count];
    int doc = 0;
    for (int i = 0; i < count; i++) {
      int code = in.count();
      doc += code >>> 1;
      docs[i] = doc;
      frequencies[i] = (code & 1) == 1 ? 1 : in.count();
    }
    return new Postings(field, docs, frequencies);
  }

  static Postings ofPrefix(int field, BitSet docs) {
    return new Postings(field, docs.stream().toArray(), NO_INTS);
  }

  Postings withPositions(In in) {
    int[] begin = new int[docs.length + 1];
    for (int i = 0; i < docs.length; i++) {
      begin[i + 1] = begin[i] + frequencies[i];
    }
    int[] all = new int[begin[docs.length]];
    for (int i = 0; i < docs.length; i++) {
      int position = 0;
      for (int at = begin[i]; at < begin[i + 1]; at++) {
        position += in.count();
        all[at] = position;
      }
    }
    return new Postings(field, docs, frequencies, begin, all);
  }

  /** Those of the candidates that have these terms side by side. Every candidate has each term. */
  static Postings ofPhrase(List<Postings> terms, int[] candidates) {
    Postings first = terms.get(0);
    int[] docs = new int[candidates.length];
    int[] frequencies = new int[candidates.length];
    int[] at = new int[terms.size()];
    int found = 0;
    for (int doc : candidates) {
      for (int term = 0; term < at.length; term++) {
        at[term] = DocSets.advance(terms.get(term).docs, at[term], doc);
      }
      for (int start = first.starts[at[0]]; start < first.starts[at[0] + 1]; start++) {
        int term = 1;
        while (term < at.length
            && terms.get(term).hasPosition(at[term], first.positions[start] + term)) {
          term++;
        }
        frequencies[found] += term == at.length ? 1 : 0;
      }
      if (frequencies[found] > 0) {
        docs[found++] = doc;
      }
    }
    return new Postings(first.field, Arrays.copyOf(docs, found), frequencies);
  }

  int bytes() {
    return Integer.BYTES * (docs.length + frequencies.length + starts.length + positions.length);
  }

  private boolean hasPosition(int index, int position) {
    return Arrays.binarySearch(positions, starts[index], starts[index + 1], position) >= 0;
  }
}
