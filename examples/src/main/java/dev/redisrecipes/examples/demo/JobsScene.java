package dev.redisrecipes.examples.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.RetryLaterException;
import dev.redisrecipes.queues.Worker;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Jobs survive a failing handler and a deploy. */
final class JobsScene implements Scene {
  @Override
  public String title() {
    return "Jobs run by priority, and outlive a failure and a deploy";
  }

  @Override
  public void play(Stage stage) throws Exception {
    try (Recipes old = stage.connect();
        Recipes fresh = stage.connect()) {
      JobQueue<String> orders = JobQueue.of(old, "orders", String.class);
      orders.addAll(List.of("print the catalogue", "charge the card"));
      orders.add("ask for a review", JobOptions.defaults().withDelay(ofSeconds(1)));
      orders.add("ship the express order", JobOptions.defaults().withPriority(9));
      stage.say("shop", "adds four jobs: one urgent, and one for a second from now");

      CountDownLatch stuck = new CountDownLatch(1);
      Worker first =
          orders.work(
              1,
              job -> {
                if (job.priority() == 0) {
                  stage.say("worker A", "starts on a long one: " + job.payload());
                  stuck.countDown();
                  Thread.sleep(60_000);
                }
                stage.say("worker A", "done: " + job.payload());
              });
      stuck.await();
      first.close(ofMillis(100));
      stage.say("worker A", "is shut down, and hands its job back");

      CountDownLatch done = new CountDownLatch(3);
      JobQueue.of(fresh, "orders", String.class)
          .work(
              1,
              job -> {
                if (job.payload().equals("charge the card") && job.attempt() == 1) {
                  stage.say("worker B", "finds the bank closed, and asks for a retry");
                  throw new RetryLaterException(ofMillis(200));
                }
                stage.say("worker B", "done at attempt " + job.attempt() + ": " + job.payload());
                done.countDown();
              });
      done.await();
    }
  }
}
