package dev.redisrecipes.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One attribute of a segment's documents. Each distinct value is stored, and later held, once. */
final class Column {
  final Out out = new Out();
  private final Map<Object, Integer> ordinals = new HashMap<>();
  private int lastDoc;

  /** Documents come in order. */
  void add(int doc, Object value) {
    if (value.equals(Attributes.NONE)) {
      return;
    }
    out.number(doc - lastDoc);
    lastDoc = doc;
    int next = ordinals.size();
    Integer known = ordinals.putIfAbsent(value, next);
    out.number(known == null ? next : known);
    if (known == null) {
      Attributes.write(out, value);
    }
  }

  static Object[] decode(In in, int docs) {
    Object[] values = new Object[docs];
    Arrays.fill(values, Attributes.NONE);
    List<Object> distinct = new ArrayList<>();
    int doc = 0;
    while (in.hasMore()) {
      doc += in.count();
      int ordinal = in.count();
      if (ordinal == distinct.size()) {
        distinct.add(Attributes.read(in));
      }
      values[doc] = distinct.get(ordinal);
    }
    return values;
  }
}
