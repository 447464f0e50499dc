package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueFaultsTest extends QueueFixture {
  private FaultProxy proxy;
  private Recipes flaky;

  @BeforeEach
  void connectThroughProxy() throws Exception {
    proxy = proxy();
    flaky = client(proxy.uri());
    // Loads the scripts, so that a trap meets a call that runs.
    JobQueue<String> warm = JobQueue.of(recipes, "warm", String.class);
    warm.add("a");
    next(warm).acknowledge();
  }

  @Test
  void anAddWhoseCopyArrivesAfterTheJobIsDoneAddsNothing() throws Exception {
    FaultProxy.Trap trap = proxy.strand("payload-a");
    queueOn(flaky).add("payload-a");
    assertThat(drain(queue)).containsExactly("payload-a");
    trap.release();
    assertThat(queue.counts().pending()).isZero();
  }

  @Test
  void aDroppedReplyToAClaimLosesNoJobAndUsesNoAttempt() {
    queue.addAll(texts(20));
    FaultProxy.Trap trap = proxy.dropReplyTo("queue:{q}");
    queueOn(flaky).work(8, job -> seen.add(job.payload() + "#" + job.attempt()));
    awaitFinished();
    assertThat(trap.hasSprung()).isTrue();
    assertThat(seen)
        .containsExactlyInAnyOrderElementsOf(texts(20).stream().map(text -> text + "#1").toList());
  }

  @Test
  void aStrayCopyOfAClaimTakesNothingAfterItsWorkerHasLeft() {
    FaultProxy.Trap trap = proxy.strand("queue:{q}");
    Worker worker = queueOn(flaky).work(8, this::note);
    awaitIdleSessions(1);
    worker.close();
    queue.add("a");
    trap.release();
    assertThat(queue.counts().waiting()).isEqualTo(1);
  }

  @Test
  void everyCallAppliesOnceThoughRepliesAreDropped() {
    proxy.dropRepliesAtRandom(7, 0.2);
    JobQueue<String> lossy = queueOn(flaky);
    for (int i = 0; i < 10; i++) {
      assertThat(lossy.cancel(lossy.add("cancelled"))).isEqualTo(CancelResult.CANCELLED);
    }
    lossy.work(4, this::note);
    texts(100).forEach(lossy::add);
    awaitFinished();
    assertThat(seen).containsExactlyInAnyOrderElementsOf(texts(100));
  }

  @Test
  void aWorkerThatIsCutOffIsToldFirstAndItsLateVerdictChangesNothing() throws Exception {
    String id = queue.add("a");
    Delivery<String> cutOff = next(builderOn(flaky).lease(ofSeconds(1)).build());
    cutOff.onLost(() -> seen.add("told"));
    proxy.block();
    Delivery<String> again = next(queue);
    assertThat(cutOff.isHeld()).isFalse();
    eventually().until(() -> seen.contains("told"));
    proxy.heal();
    assertThat(cutOff.acknowledge()).isFalse();
    flaky.recheck();
    assertThat(queue.find(id).orElseThrow().state()).isEqualTo(JobState.RUNNING);
    assertThat(again.attempt()).isEqualTo(1);
    assertThat(again.acknowledge()).isTrue();
  }

  @Test
  void aHandlerThatStopsHalfwayAtALostLeaseDoesNotCompleteItsJob() {
    queue.add("a");
    builderOn(flaky)
        .lease(ofSeconds(1))
        .build()
        .work(
            1,
            job -> {
              note(job);
              if (seen.size() == 1) {
                proxy.block();
                assertThat(catchThrowable(new CountDownLatch(1)::await))
                    .isInstanceOf(InterruptedException.class);
                proxy.heal();
              }
            });
    awaitFinished();
    assertThat(seen).containsExactly("a", "a");
  }

  @Test
  void aWorkerRidesOutAnOutageAndPollReportsIt() throws Exception {
    JobQueue<String> impatient =
        queueOn(client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700))));
    queue.add("held");
    Delivery<String> held = next(impatient);
    proxy.block();
    impatient.work(2, this::note);
    assertThatThrownBy(held::acknowledge).isInstanceOf(OutcomeUnknownException.class);
    assertThatThrownBy(() -> impatient.poll(Duration.ZERO))
        .isInstanceOf(UnavailableException.class);
    queue.add("a");
    proxy.heal();
    awaitFinished();
    assertThat(seen).containsExactly("a");
  }

  @Test
  void aLostHintCostsOnlyTheNextRecheck() {
    proxy.blockSubscribers();
    queueOn(flaky).work(1, this::note);
    awaitIdleSessions(1);
    queue.add("a");
    eventually().until(() -> seen.equals(List.of("a")));
  }
}
