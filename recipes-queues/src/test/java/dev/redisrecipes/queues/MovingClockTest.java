package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** What needs the server's clock moved, and so the embedded server. */
class MovingClockTest extends Fixture {
  private static final JobOptions NOW = JobOptions.defaults();

  private final List<String> seen = new CopyOnWriteArrayList<>();
  private EmbeddedRedis server;
  private JobQueue<String> queue;

  @BeforeEach
  void useEmbedded(EmbeddedRedis given) {
    server = given;
    recipes = client(server.uri());
    queue = QueueFixture.queueOn(recipes);
  }

  private void pass(Duration time) {
    server.advanceClock(time);
    recipes.recheck();
  }

  @Test
  void aJobDelayedHalfAnHourIsClaimedByTheRecheck() {
    queue.add("a", NOW.withDelay(ofMinutes(30)));
    queue.work(1, job -> seen.add(job.payload()));
    pass(ofMinutes(29));
    assertThat(queue.counts().delayed()).isEqualTo(1);
    pass(ofMinutes(1));
    assertThat(queue.counts())
        .extracting(QueueCounts::delayed, QueueCounts::waiting)
        .containsOnly(0L);
    eventually().until(() -> seen.equals(List.of("a")));
  }

  @Test
  void dueJobsRunByPriorityAndThenByWhenTheyFellDue() throws Exception {
    queue.add("first");
    queue.add("second", NOW.withDelay(ofMinutes(1)));
    queue.addAll(
        QueueFixture.texts(900),
        text -> NOW.withDelay(ofMinutes(2).plusMillis(Integer.parseInt(text))).withPriority(-1));
    queue.add("urgent", NOW.withDelay(ofMinutes(3)).withPriority(1));
    server.advanceClock(ofMinutes(4));
    queue.add("third");
    for (String expected : List.of("urgent", "first", "second", "third", "0")) {
      assertThat(QueueFixture.next(queue).payload()).isEqualTo(expected);
    }
  }

  @Test
  void theAgeIsThatOfTheOldestDueJobAtAnyPriority() {
    queue.add("future", NOW.withDelay(ofMinutes(15)));
    assertThat(queue.counts().oldestWaiting()).isEmpty();
    String old = queue.add("old", NOW.withPriority(-1));
    server.advanceClock(ofMinutes(20));
    queue.add("new");
    assertThat(queue.counts().oldestWaiting().orElseThrow().toMinutes()).isEqualTo(20);
    queue.cancel(old);
    assertThat(queue.counts().oldestWaiting().orElseThrow().toMinutes()).isEqualTo(5);
  }

  @Test
  void anIdStaysTakenForTheChosenTimeAndThenLeavesNothing() throws Exception {
    JobOptions once = NOW.withId("x", ofMinutes(10));
    queue.add("a", once);
    QueueFixture.next(queue).acknowledge();
    queue.add("b", once);
    assertThat(queue.find("x")).isEmpty();
    server.advanceClock(ofMinutes(10));
    queue.add("c", once);
    assertThat(QueueFixture.drain(queue)).containsExactly("c");
    server.advanceClock(ofMinutes(10));
    assertThat(queue.poll(Duration.ZERO)).isEmpty();
    recipes.close();
    assertThat(closeLater(new Jedis(server.uri())).keys("*:queue:*")).isEmpty();
  }

  @Test
  void aJobThatKeepsKillingWorkersDiesAlone() {
    queue.add("killer");
    queue.addAll(QueueFixture.texts(7));
    for (int crash = 0; crash < 5; crash++) {
      FaultProxy proxy = closeLater(new FaultProxy(server.uri()));
      Recipes doomed = client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(1)));
      CountDownLatch started = new CountDownLatch(1);
      Worker worker =
          QueueFixture.queueOn(doomed)
              .work(
                  8,
                  job -> {
                    started.countDown();
                    new CountDownLatch(1).await();
                  });
      Uninterruptibles.awaitUninterruptibly(started);
      proxy.block();
      Background.start(
          () -> {
            worker.close(Duration.ZERO);
            return true;
          });
      server.advanceClock(ofSeconds(16));
    }
    queue.work(8, job -> seen.add(job.payload()));
    eventually().until(() -> queue.counts().pending() == 0);
    assertThat(seen).containsExactlyInAnyOrderElementsOf(QueueFixture.texts(7));
    assertThat(queue.jobs(JobState.DEAD, 10).items())
        .singleElement()
        .matches(
            job -> job.payload().equals("killer") && job.error().orElseThrow().contains("5 times"));
  }

  @Test
  void aDeadWorkersManyJobsAllReturn() {
    FaultProxy proxy = closeLater(new FaultProxy(server.uri()));
    queue.addAll(QueueFixture.texts(450));
    Worker worker =
        QueueFixture.queueOn(client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(2))))
            .work(450, job -> new CountDownLatch(1).await());
    eventually().until(() -> queue.counts().running() == 450);
    proxy.block();
    server.advanceClock(ofSeconds(16));
    queue.work(8, job -> seen.add(job.payload()));
    eventually().until(() -> queue.counts().pending() == 0);
    proxy.heal();
    worker.close(Duration.ZERO);
    assertThat(seen).containsExactlyInAnyOrderElementsOf(QueueFixture.texts(450));
  }

  @Test
  void aRestartKeepsALeaseAndAnEmptyRestartLosesIt() throws Exception {
    queue.add("a");
    Delivery<String> job = QueueFixture.next(queue);
    server.inject(Fault.restart());
    recipes.recheck();
    assertThat(job.isHeld()).isTrue();
    server.inject(Fault.restartEmpty());
    queue.add("b");
    assertThat(job.acknowledge()).isFalse();
    assertThat(QueueFixture.drain(queue)).containsExactly("b");
  }

  @Test
  void eachTickMakesOneJobAndDowntimeMakesOne() {
    List<Recipes> instances = List.of(recipes, client(server.uri()), client(server.uri()));
    for (Recipes instance : instances) {
      JobQueue<String> own =
          JobQueue.builder(instance, "q", String.class).lease(Duration.ofDays(30)).build();
      own.schedule("report", Schedule.every(Duration.ofHours(1)), "tick");
      own.work(2, job -> seen.add(job.payload()));
    }
    Instant first = queue.schedules(1).items().get(0).nextTick();
    int ticks = 0;
    for (int hours : new int[] {1, 1, 1, 10}) {
      server.advanceClock(Duration.ofHours(hours));
      queue.schedule("report", Schedule.every(Duration.ofHours(1)), "tick");
      instances.forEach(Recipes::recheck);
      eventually().until(() -> queue.counts().pending() == 0);
      assertThat(seen).hasSize(++ticks);
    }
    assertThat(queue.schedules(1).items().get(0).nextTick())
        .isEqualTo(first.plus(Duration.ofHours(13)));
  }
}
