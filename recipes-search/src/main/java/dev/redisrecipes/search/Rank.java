package dev.redisrecipes.search;

import java.util.Arrays;
import java.util.Comparator;

/** A document's place in an order: the highest key first, then by the string, then by the id. */
record Rank(double key, String string, In id) {
  static Comparator<Rank> order(Sort sort) {
    boolean reversed = sort.kind == Sort.Kind.STRING && sort.terms.get(0).getValue() > 0;
    return (a, b) -> {
      if (a.key != b.key) {
        return Double.compare(b.key, a.key);
      }
      int byString = reversed ? b.string.compareTo(a.string) : a.string.compareTo(b.string);
      return byString != 0
          ? byString
          : Arrays.compareUnsigned(a.id.bytes, a.id.at, a.id.end, b.id.bytes, b.id.at, b.id.end);
    };
  }
}
