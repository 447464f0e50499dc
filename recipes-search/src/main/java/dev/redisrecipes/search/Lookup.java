package dev.redisrecipes.search;

/** One question to a segment's dictionary. */
record Lookup(String term, boolean isPrefix, boolean withPositions) {
  static Lookup of(Clauses.Leaf leaf, String term) {
    return new Lookup(term, leaf.isPrefix(), leaf.isPhrase());
  }

  /** No term that it matches sorts after this. */
  String upperBound() {
    return isPrefix ? term + (char) 0xFF : term;
  }
}
