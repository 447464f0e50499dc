package dev.redisrecipes.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunOnceTest extends LineFixture {
  private static final Instant NOON = Instant.parse("2027-01-01T12:00:00Z");

  @Test
  void eachTickRunsOnOneInstanceHoweverLateTheOthersAre() throws Exception {
    FaultProxy proxy = proxy();
    List<Recipes> clients = List.of(recipes, client(proxy.uri()), client(proxy.uri()));
    proxy.dropRepliesAtRandom(5, 0.2);
    List<Integer> runs = new CopyOnWriteArrayList<>();
    CyclicBarrier timers = new CyclicBarrier(3);
    Background.inParallel(
        3,
        instance -> {
          for (int i = 0; i < 20; i++) {
            int hour = i;
            timers.await();
            RunOnce.of(clients.get(instance), "report")
                .run(NOON.plusSeconds(3600L * hour), lease -> runs.add(hour));
          }
        });
    assertThat(RunOnce.of(recipes, "report").run(NOON, lease -> runs.add(-1))).isFalse();
    assertThat(runs).isEqualTo(IntStream.range(0, 20).boxed().toList());
  }

  @Test
  void aTickWaitsForTheRunBeforeItUnlessALaterOneComes() throws Exception {
    RunOnce report = RunOnce.of(recipes, "report");
    CountDownLatch finish = new CountDownLatch(1);
    Background<Boolean> slow = queue(() -> report.run(NOON, lease -> finish.await()));
    assertThat(report.run(NOON, lease -> {})).isFalse();
    Background<Boolean> overtaken = queue(() -> report.run(NOON.plusSeconds(1), lease -> {}));
    Background<Boolean> latest =
        queue(
            () -> report.run(NOON.plusSeconds(2), lease -> assertThat(finish.getCount()).isZero()));
    finish.countDown();
    assertThat(List.of(overtaken.join(), latest.join())).containsExactly(false, true);
    slow.join();
  }

  @Test
  void aFailedTickIsNotRunAgainAndTheMemoryOutlivesASweep() throws Exception {
    RunOnce report = RunOnce.of(recipes, "report");
    assertThatThrownBy(
            () ->
                report.run(
                    NOON,
                    lease -> {
                      throw new IOException("mine");
                    }))
        .isInstanceOf(IOException.class);
    recipes.backend().sweeper().sweepNow();
    assertThat(report.run(NOON, lease -> {})).isFalse();
    assertThat(report.lastTick()).contains(NOON);
    report.forget();
    awaitNoKeys();
  }
}
