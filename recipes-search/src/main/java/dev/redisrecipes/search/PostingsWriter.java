package dev.redisrecipes.search;

/**
 * Packs one term's documents in one field: gaps and frequencies in one stream, positions in
 * another.
 */
final class PostingsWriter {
  final Out docs = new Out();
  final Out positions = new Out();
  int count;
  private int lastDoc;
  private int openDoc = -1;
  private int frequency;
  private int lastPosition;

  /**
   * Notes an occurrence. Documents and positions come in order, and a negative position is not
   * kept.
   */
  void occursAt(int doc, int position) {
    if (doc != openDoc) {
      finish();
      openDoc = doc;
    }
    frequency++;
    if (position >= 0) {
      positions.number(position - lastPosition);
      lastPosition = position;
    }
  }

  void finish() {
    if (frequency > 0) {
      add(openDoc, frequency);
    }
    frequency = 0;
    lastPosition = 0;
  }

  /** Adds a document whose positions the caller copies. */
  void add(int doc, int occurrences) {
    docs.number(2L * (doc - lastDoc) + (occurrences == 1 ? 1 : 0));
    if (occurrences != 1) {
      docs.number(occurrences);
    }
    lastDoc = doc;
    count++;
  }

  void clear() {
    docs.clear();
    positions.clear();
    count = 0;
    lastDoc = 0;
  }
}
