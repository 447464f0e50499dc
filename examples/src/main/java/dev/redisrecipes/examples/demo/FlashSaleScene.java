package dev.redisrecipes.examples.demo;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Cache;
import dev.redisrecipes.web.Stock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A crowd on two instances opens one product's page at once, and tries to buy it. */
final class FlashSaleScene implements Scene {
  private static final int BUYERS = 200;
  private static final int UNITS = 10;

  @Override
  public String title() {
    return "A flash sale";
  }

  @Override
  public void play(Stage stage) throws InterruptedException, ExecutionException {
    AtomicInteger queries = new AtomicInteger();
    ExecutorService crowd = Executors.newFixedThreadPool(BUYERS);
    try (Recipes first = stage.connect();
        Recipes second = stage.connect()) {
      Stock.of(first, "teapot").add(UNITS);
      stage.say("shop", "puts " + UNITS + " teapots on sale, on two instances");
      List<Callable<Stock.Outcome>> visits =
          IntStream.range(0, BUYERS)
              .<Callable<Stock.Outcome>>mapToObj(
                  n -> () -> visit(n % 2 == 0 ? first : second, n, queries))
              .toList();
      Map<Stock.Outcome, Integer> answers = new EnumMap<>(Stock.Outcome.class);
      for (Future<Stock.Outcome> visit : crowd.invokeAll(visits)) {
        answers.merge(visit.get(), 1, Integer::sum);
      }
      stage.say("crowd", BUYERS + " buyers open its page at once, and order");
      stage.say("database", "queries: " + queries);
      stage.say("shop", "answers " + answers);
    } finally {
      crowd.shutdown();
    }
  }

  private static Stock.Outcome visit(Recipes instance, int buyer, AtomicInteger queries) {
    Cache.builder(instance, "products", String.class)
        .patience(Duration.ofSeconds(5))
        .build()
        .get("teapot", product -> Optional.of("The answer to query " + queries.incrementAndGet()));
    return Stock.of(instance, "teapot").reserve("order-" + buyer, "buyer-" + buyer);
  }
}
