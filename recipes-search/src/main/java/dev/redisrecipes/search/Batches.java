package dev.redisrecipes.search;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts bulk work into pieces, each bounded by weight and by count. */
final class Batches {
  private Batches() {}

  /** An item that is over the weight by itself makes a piece alone. */
  static <T> List<List<T>> of(
      List<T> items, int mostItems, long mostWeight, ToLongFunction<T> weight) {
    List<List<T>> batches = new ArrayList<>();
    int from = 0;
    long sum = 0;
    for (int i = 0; i < items.size(); i++) {
      long own = weight.applyAsLong(items.get(i));
      if (i > from && (i - from == mostItems || sum + own > mostWeight)) {
        batches.add(items.subList(from, i));
        from = i;
        sum = 0;
      }
      sum += own;
    }
    if (from < items.size()) {
      batches.add(items.subList(from, items.size()));
    }
    return batches;
  }

  /** A failure as the caller should see it, given whether earlier pieces have been applied. */
  static RecipesException partly(boolean someApplied, UnavailableException failure) {
    return someApplied
        ? new OutcomeUnknownException(
            "Only a part of the work is done. " + failure.getMessage(), failure)
        : failure;
  }
}
