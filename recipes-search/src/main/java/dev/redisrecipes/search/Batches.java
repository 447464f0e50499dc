package dev.redisrecipes.search;

import com.google.common.collect.AbstractIterator;
import com.google.common.util.concurrent.Futures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Cuts bulk work into pieces, each bounded by weight and by count. */
final class Batches {
  private static final int MOST_AHEAD = 32;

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

  /**
   * Maps pieces in order. The common pool works ahead while the caller sends, and the caller helps
   * rather than waits.
   */
  static <T, R> Iterator<R> mapAhead(List<T> pieces, Function<T, R> work) {
    if (pieces.size() == 1) {
      return List.of(work.apply(pieces.get(0))).iterator();
    }
    Iterator<T> rest = pieces.iterator();
    Queue<FutureTask<R>> ahead = new ArrayDeque<>();
    return new AbstractIterator<>() {
      @Override
      protected @Nullable R computeNext() {
        while (ahead.size() < MOST_AHEAD && rest.hasNext()) {
          T piece = rest.next();
          FutureTask<R> task = new FutureTask<>(() -> work.apply(piece));
          ahead.add(task);
          ForkJoinPool.commonPool().execute(task);
        }
        // Running a task that another thread has begun does nothing.
        for (Iterator<FutureTask<R>> tasks = ahead.iterator();
            tasks.hasNext() && !ahead.element().isDone(); ) {
          tasks.next().run();
        }
        return ahead.isEmpty() ? endOfData() : Futures.getUnchecked(ahead.remove());
      }
    };
  }
}
