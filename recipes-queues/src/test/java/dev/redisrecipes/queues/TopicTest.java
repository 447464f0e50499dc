package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.testing.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopicTest extends Fixture {
  private static class Notes<T> implements TopicListener<T> {
    final List<String> lines = Collections.synchronizedList(new ArrayList<>());

    @Override
    public void onMessage(String topic, T message) throws Exception {
      lines.add(topic + "=" + message);
    }

    @Override
    public void onMissed() {
      lines.add("missed");
    }

    void await(String... expected) {
      eventually().untilAsserted(() -> assertThat(List.copyOf(lines)).containsExactly(expected));
    }
  }

  private static Topic<String> topic(Recipes client, String name) {
    return Topic.of(client, name, String.class);
  }

  @Test
  void messagesArriveInOrderOnOneConnectionUntilClosed() {
    Notes<String> kept = new Notes<>();
    Notes<String> closed = new Notes<>();
    Topic<String> news = topic(recipes, "news");
    news.subscribe(kept);
    news.subscribe(closed).close();
    QueueFixture.texts(300).forEach(topic(client(), "news")::publish);
    kept.await(QueueFixture.texts(300).stream().map(text -> "news=" + text).toArray(String[]::new));
    assertThat(closed.lines).isEmpty();
  }

  @Test
  void closingTheLastListenerUnsubscribes() {
    Subscription subscription = topic(recipes, "a").subscribe(new Notes<>());
    assertThat(jedis.pubsubChannels(redis.namespace() + ":topic:*")).hasSize(1);
    subscription.close();
    eventually().until(() -> jedis.pubsubChannels(redis.namespace() + ":topic:*").isEmpty());
  }

  @Test
  void onlyAStarIsSpecialAndOnlyInAPattern() {
    grantPatterns();
    Notes<String> pattern = new Notes<>();
    Notes<String> exact = new Notes<>();
    topic(recipes, "[é]?{*5").subscribeToPattern(pattern);
    topic(recipes, "[é]?{*5").subscribe(exact);
    Stream.of("éx{5", "[é]?{%", "[é]?{+|5", "[é]?{*5")
        .forEach(name -> topic(recipes, name).publish("m"));
    pattern.await("[é]?{+|5=m", "[é]?{*5=m");
    exact.await("[é]?{*5=m");
  }

  @Test
  void listenersAreToldOnceTheSubscriptionIsBack() {
    grantPatterns();
    FaultProxy proxy = proxy();
    Notes<String> notes = new Notes<>();
    Notes<String> all = new Notes<>();
    Recipes flaky = client(proxy.uri());
    topic(flaky, "a").subscribe(notes);
    topic(flaky, "*").subscribeToPattern(all);
    proxy.block();
    topic(recipes, "a").publish("lost");
    proxy.heal();
    notes.await("missed");
    all.await("missed");
    topic(recipes, "a").publish("back");
    notes.await("missed", "a=back");
    all.await("missed", "a=back");
  }

  @Test
  void aSlowOrThrowingListenerHarmsNoOther() {
    CountDownLatch gate = new CountDownLatch(1);
    Notes<String> slow =
        new Notes<>() {
          @Override
          public void onMessage(String topic, String message) throws Exception {
            super.onMessage(topic, message);
            gate.await();
            throw new AssertionError("broken listener");
          }
        };
    Notes<String> quick = new Notes<>();
    Topic<String> topic = topic(recipes, "a");
    Topic.builder(recipes, "a", String.class).buffer(2).build().subscribe(slow);
    topic.subscribe(quick);
    topic.publish("first");
    slow.await("a=first");
    QueueFixture.texts(10).forEach(topic::publish);
    eventually().until(() -> quick.lines.size() == 11);
    // Redis confirms this after the last message has reached every buffer.
    topic(recipes, "other").subscribe(new Notes<>());
    gate.countDown();
    slow.await("a=first", "missed", "a=8", "a=9");
  }

  @Test
  void aMessageThatDoesNotDecodeIsAGap() {
    Notes<Integer> notes = new Notes<>();
    Topic.of(recipes, "a", Integer.class).subscribe(notes);
    Stream.of("1", "two", "3").forEach(topic(recipes, "a")::publish);
    notes.await("a=1", "missed", "a=3");
  }

  @Test
  void subscribingInAnOutageThrows() {
    FaultProxy proxy = proxy();
    Recipes flaky = client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700)));
    proxy.block();
    assertThatThrownBy(() -> topic(flaky, "a").subscribe(new Notes<>()))
        .isInstanceOf(UnavailableException.class);
  }

  /** The further right that the manual names for patterns. */
  private void grantPatterns() {
    if (Variant.ACL.isChosen() && redis.embedded().isEmpty()) {
      jedis.aclSetUser("app", "allchannels");
    }
  }
}
