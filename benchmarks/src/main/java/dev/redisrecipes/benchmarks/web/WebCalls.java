package dev.redisrecipes.benchmarks.web;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import redis.clients.jedis.UnifiedJedis;

/** The calls of the caches, logins, carts, stock and marketplace. */
public final class WebCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) throws Exception {
    List<Pair> pairs = new ArrayList<>();
    pairs.addAll(new CachePairs(recipes, jedis, entries).pairs());
    pairs.addAll(new LoginPairs(recipes, jedis, entries).pairs());
    pairs.addAll(new SalePairs(recipes, jedis, entries).pairs());
    return pairs;
  }

  /** Fills entries from many threads, so that their calls share round trips. */
  static void fill(int entries, ActOnEntry each) throws InterruptedException, ExecutionException {
    AtomicInteger next = new AtomicInteger();
    Callable<Boolean> share =
        () -> {
          for (int i = next.getAndIncrement(); i < entries; i = next.getAndIncrement()) {
            each.run(i);
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(64);
    try {
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(64, share))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
