package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The order of hits. Ties go by id, and a document that lacks the number or string comes last. It
 * is immutable.
 */
public final class Sort {
  enum Kind {
    SUM,
    NUMBER,
    STRING
  }

  final Kind kind;
  final double relevance;

  /** Attributes and their weights. Alone, one has 1 for descending and -1 for ascending. */
  final List<Map.Entry<String, Double>> terms;

  private Sort(Kind kind, double relevance, List<Map.Entry<String, Double>> terms) {
    this.kind = kind;
    this.relevance = relevance;
    this.terms = terms;
  }

  /** The best BM25 score first. This is the default. */
  public static Sort relevance() {
    return relevance(1);
  }

  /** Begins a weighted sum with the BM25 score times this weight, which may be 0. */
  public static Sort relevance(double weight) {
    return new Sort(Kind.SUM, Attributes.finite(weight, "weight of relevance"), List.of());
  }

  public static Sort ascending(String number) {
    return by(Kind.NUMBER, Attributes.numberKey(number), -1);
  }

  public static Sort descending(String number) {
    return by(Kind.NUMBER, Attributes.numberKey(number), 1);
  }

  public static Sort alphabetical(String sortString) {
    return by(Kind.STRING, Attributes.stringKey(sortString), -1);
  }

  public static Sort reverseAlphabetical(String sortString) {
    return by(Kind.STRING, Attributes.stringKey(sortString), 1);
  }

  /**
   * Adds a number times a weight to the sum. The highest sum comes first, and a missing number
   * counts as 0.
   */
  public Sort plus(String number, double weight) {
    checkState(kind == Kind.SUM, "A weighted sum begins with Sort.relevance(weight)");
    List<Map.Entry<String, Double>> more = new ArrayList<>(terms);
    more.add(
        Map.entry(Attributes.numberKey(number), Attributes.finite(weight, "weight of " + number)));
    return new Sort(kind, relevance, more);
  }

  boolean needsRelevance() {
    return relevance != 0;
  }

  private static Sort by(Kind kind, String key, double direction) {
    return new Sort(kind, 0, List.of(Map.entry(key, direction)));
  }
}
