package dev.redisrecipes.proof.work;

import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Uses one family of recipes from several clients, records what it was told, and judges that. */
interface Workload {
  /** One client's share, which one thread repeats. It may fail as an outage makes a call fail. */
  interface Step extends AutoCloseable {
    void run(Random random) throws Exception;

    @Override
    default void close() {}
  }

  Step join(Recipes client) throws Exception;

  /** Compares the history with what Redis holds, once every step has been closed. */
  void check(Recipes client) throws Exception;

  /** Removes through the recipes' own calls all that they can remove. */
  default void tidy(Recipes client) throws Exception {}

  /** A step that owns something, such as a worker. */
  static Step closing(Runnable close, Step step) {
    return new Step() {
      @Override
      public void run(Random random) throws Exception {
        step.run(random);
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }

  static <T> List<T> everyPage(Page<T> first, Function<String, Page<T>> after) {
    List<T> items = new ArrayList<>(first.items());
    for (Page<T> page = first; page.next().isPresent(); items.addAll(page.items())) {
      page = after.apply(page.next().orElseThrow());
    }
    return items;
  }
}
