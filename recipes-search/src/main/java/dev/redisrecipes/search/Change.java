package dev.redisrecipes.search;

import java.util.List;

/**
 * The end of a document, or new attributes for it.
 *
 * @param number the document's number, which no other has had in its partition
 * @param patch encoded {@link Attributes}, or nothing if it was deleted or replaced
 */
record Change(long number, In patch) {
  boolean deletes() {
    return !patch.hasMore();
  }

  static void readAll(In in, List<Change> changes) {
    while (in.hasMore()) {
      changes.add(new Change((long) in.real(), in.take((int) in.fixed(Integer.BYTES))));
    }
  }

  static void write(Out out, long number, byte[] patch) {
    out.real((double) number);
    out.fixed(patch.length, Integer.BYTES);
    out.raw(patch, 0, patch.length);
  }
}
