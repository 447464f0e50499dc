package dev.redisrecipes.search;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Sets of a segment's documents, as ascending arrays that are never changed. */
final class DocSets {
  static final int[] EMPTY = {};

  private static final int STEPS_BEFORE_LEAPING = 8;

  private DocSets() {}

  /** The first index from {@code from} on whose document is at least {@code target}. */
  static int advance(int[] docs, int from, int target) {
    int low = from;
    for (int near = Math.min(docs.length, from + STEPS_BEFORE_LEAPING); low < near; low++) {
      if (docs[low] >= target) {
        return low;
      }
    }
    int leap = STEPS_BEFORE_LEAPING;
    while (low + leap < docs.length && docs[low + leap] < target) {
      low += leap;
      leap *= 2;
    }
    int found = Arrays.binarySearch(docs, low, Math.min(docs.length, low + leap), target);
    return found < 0 ? -found - 1 : found;
  }

  /** What is in both, where null stands for every document. */
  static int[] intersect(int[] docs, int @Nullable [] within) {
    if (within == null) {
      return docs;
    }
    return docs.length < within.length ? sift(docs, within, true) : sift(within, docs, true);
  }

  static int[] minus(int[] docs, int[] others) {
    return others.length == 0 ? docs : sift(docs, others, false);
  }

  static int[] union(int[] a, int[] b) {
    if (a.length == 0 || b.length == 0) {
      return a.length == 0 ? b : a;
    }
    int[] all = new int[a.length + b.length];
    int size = 0;
    int j = 0;
    for (int doc : a) {
      for (; j < b.length && b[j] <= doc; j++) {
        if (b[j] < doc) {
          all[size++] = b[j];
        }
      }
      all[size++] = doc;
    }
    System.arraycopy(b, j, all, size, b.length - j);
    return Arrays.copyOf(all, size + b.length - j);
  }

  static int[] filter(int[] docs, IntPredicate keeps) {
    int[] kept = new int[docs.length];
    int size = 0;
    for (int doc : docs) {
      if (keeps.test(doc)) {
        kept[size++] = doc;
      }
    }
    return Arrays.copyOf(kept, size);
  }

  private static int[] sift(int[] docs, int[] others, boolean keepsShared) {
    int[] kept = new int[docs.length];
    int size = 0;
    int at = 0;
    for (int doc : docs) {
      at = advance(others, at, doc);
      if ((at < others.length && others[at] == doc) == keepsShared) {
        kept[size++] = doc;
      }
    }
    return Arrays.copyOf(kept, size);
  }
}
