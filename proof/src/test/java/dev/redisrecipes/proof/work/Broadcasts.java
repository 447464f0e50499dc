package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.Subscription;
import dev.redisrecipes.queues.Topic;
import dev.redisrecipes.queues.TopicListener;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A topic invents no message, and repeats none between two of the gaps that it reports. */
final class Broadcasts implements Workload {
  private final Ledger published = new Ledger("broadcasts");
  private final Queue<Queue<String>> stretches = new ConcurrentLinkedQueue<>();

  @Override
  public Step join(Recipes client) {
    Topic<String> topic = Topic.of(client, "news", String.class);
    Subscription subscription = topic.subscribe(new Listener());
    return Workload.closing(subscription::close, random -> published.write(topic::publish));
  }

  @Override
  public void check(Recipes client) {
    assertThat(stretches).anySatisfy(messages -> assertThat(messages).isNotEmpty());
    stretches.forEach(published::assertNoneInvented);
  }

  private final class Listener implements TopicListener<String> {
    private Queue<String> messages;

    Listener() {
      onMissed();
    }

    @Override
    public void onMessage(String topic, String message) {
      messages.add(message);
    }

    @Override
    public void onMissed() {
      messages = new ConcurrentLinkedQueue<>();
      stretches.add(messages);
    }
  }
}
