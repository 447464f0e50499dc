package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.Subscription;
import dev.redisrecipes.queues.Topic;
import dev.redisrecipes.queues.TopicListener;
import java.util.concurrent.CountDownLatch;

/** Tells every instance about new prices, as they change. */
public final class TopicExample {
  record Price(long cents) {}

  private TopicExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      CountDownLatch heard = new CountDownLatch(2);
      Subscription subscription =
          Topic.of(recipes, "prices.*", Price.class)
              .subscribeToPattern(
                  new TopicListener<>() {
                    @Override
                    public void onMessage(String topic, Price price) {
                      System.out.println(topic + " is now " + price.cents());
                      heard.countDown();
                    }

                    @Override
                    public void onMissed() {
                      System.out.println("Some changes may be missing: load all prices again");
                    }
                  });

      Topic<Price> tea = Topic.of(recipes, "prices.tea", Price.class);
      tea.publish(new Price(350));
      tea.publish(new Price(320));
      heard.await();
      subscription.close();
    }
  }
}
