package dev.redisrecipes.shop;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.spring.JobListener;
import dev.redisrecipes.web.Stock;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Service;

/** Five teapots, one for each buyer. An order that is not paid in time is cancelled. */
@Service
class FlashSale implements ApplicationRunner {
  private final Stock teapots;
  private final JobQueue<String> unpaid;
  private final Duration payWithin;

  FlashSale(Recipes recipes, @Value("${shop.pay-within}") Duration payWithin) {
    // Should an instance die between reserving and adding the job, the reservation ends by itself.
    this.teapots =
        Stock.builder(recipes, "teapot")
            .limitPerBuyer(1)
            .holdFor(payWithin.multipliedBy(4))
            .build();
    this.unpaid = JobQueue.of(recipes, "unpaid-orders", String.class);
    this.payWithin = payWithin;
  }

  /** The id makes this count once, however many instances start. */
  @Override
  public void run(ApplicationArguments arguments) {
    teapots.add("first delivery", 5);
  }

  /** A customer can safely send the same order again. */
  Stock.Outcome order(String orderId, String buyer) {
    Stock.Outcome outcome = teapots.reserve(orderId, buyer);
    if (outcome.hasUnits()) {
      unpaid.add(orderId, JobOptions.defaults().withId(orderId).withDelay(payWithin));
    }
    return outcome;
  }

  Stock.Status pay(String orderId) {
    return teapots.confirm(orderId);
  }

  /** An order that was paid stays so, and a second run of the job changes nothing. */
  @JobListener(value = "unpaid-orders", concurrency = "4")
  void cancelUnlessPaid(String orderId) {
    teapots.release(orderId);
  }

  Stock.Status status(String orderId) {
    return teapots.status(orderId);
  }

  Stock.Levels levels() {
    return teapots.levels();
  }
}
