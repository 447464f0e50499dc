package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.Subscription;
import dev.redisrecipes.queues.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A topic may miss messages, and never repeats or invents one. */
final class Broadcasts implements Workload {
  private final Ledger published = new Ledger("broadcasts");
  private final List<Queue<String>> heard = new ArrayList<>();

  @Override
  public Step join(Recipes client) {
    Topic<String> topic = Topic.of(client, "news", String.class);
    Queue<String> messages = new ConcurrentLinkedQueue<>();
    heard.add(messages);
    Subscription subscription = topic.subscribe((name, message) -> messages.add(message));
    return Workload.closing(subscription::close, random -> published.write(topic::publish));
  }

  @Override
  public void check(Recipes client) {
    assertThat(heard).allSatisfy(messages -> assertThat(messages).isNotEmpty());
    heard.forEach(published::assertNoneInvented);
  }
}
