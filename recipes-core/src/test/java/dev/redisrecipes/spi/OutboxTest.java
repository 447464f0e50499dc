package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Fixture;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutboxTest extends Fixture {
  private static final Script ADD = Script.load(OutboxTest.class, "add-step", Effect.ONCE);

  private final Queue<List<String>> ran = new ConcurrentLinkedQueue<>();

  @Test
  void theCallerRunsItsStepAndTheRestFollowsInTheBackground() {
    Outbox outbox =
        outbox(
            recipes,
            step -> {
              ran.add(step);
              return step.subList(1, step.size());
            });
    assertThat(outbox.finish(partition(recipes), add(recipes, "é\0", "", "c"))).isTrue();
    assertThat(ran).first().isEqualTo(List.of("é\0", "", "c"));
    eventually().until(this::isEmpty);
    assertThat(ran).contains(List.of("", "c"), List.of("c"));
  }

  @Test
  void anotherInstanceFinishesWhatACrashedOneLeftAndAFailingStepBlocksNoOther() {
    add(recipes, "bad");
    IntStream.range(0, 20).forEach(i -> add(recipes, "same"));
    outbox(
        client(),
        step -> {
          checkArgument(step.contains("same"));
          ran.add(step);
          return List.of();
        });
    eventually().until(() -> jedis.zcard(Outbox.keyIn(partition(recipes)).toString()) == 1);
    assertThat(ran).hasSizeGreaterThanOrEqualTo(20);
  }

  @Test
  void aRecheckTakesUpStepsThatFailed(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    Outbox outbox =
        outbox(
            client,
            step -> {
              ran.add(step);
              checkState(ran.size() > 1);
              return List.of();
            });
    assertThat(outbox.finish(partition(client), add(client, "step"))).isFalse();
    server.advanceClock(ofSeconds(4));
    client.recheck();
    eventually().until(() -> ran.size() > 1);
  }

  private boolean isEmpty() {
    return !jedis.exists(Outbox.keyIn(partition(recipes)).toString());
  }

  private static Partitions partitions(Recipes client) {
    return Partitions.of(client.backend(), "test", "a", 4);
  }

  private static Key partition(Recipes client) {
    return partitions(client).of("ada");
  }

  @CanIgnoreReturnValue
  private static Outbox outbox(Recipes client, Outbox.Handler handler) {
    return Outbox.of(client.backend(), partitions(client), handler);
  }

  @CanIgnoreReturnValue
  private static Reply add(Recipes client, String... words) {
    Call call = ADD.call(Outbox.keyIn(partition(client)));
    Stream.of(words).forEach(call::arg);
    return client.backend().run(call);
  }
}
