package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.redisrecipes.CodecException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobQueueTest extends QueueFixture {
  sealed interface Event {}

  record Opened(long account) implements Event {}

  record Closed(long account, String why) implements Event {}

  @Test
  void higherPrioritiesGoFirstAndEachIsFirstInFirstOut() throws Exception {
    queue.add("lowest", NOW.withPriority(Integer.MIN_VALUE));
    queue.addAll(List.of("a", "b"));
    queue.add("highest", NOW.withPriority(Integer.MAX_VALUE));
    queue.add("c");
    queue.add("past", NOW.withDueTime(Instant.MIN));
    queue.add("later", LATER.withPriority(5));
    assertThat(drain(queue)).containsExactly("highest", "a", "b", "c", "past", "lowest");
  }

  @Test
  void aDelayedJobNeverRunsEarlyThoughItsProducerHasGone() throws Exception {
    Recipes producer = client();
    long start = System.nanoTime();
    queueOn(producer).add("a", NOW.withDelay(ofMillis(200)));
    producer.close();
    Delivery<String> job = next(queue);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(199));
    assertThat(Duration.between(job.addedAt(), job.dueAt())).isEqualTo(ofMillis(200));
  }

  @Test
  void anOwnIdMakesDuplicatesNoOpsUntilTheJobCompletes() throws Exception {
    JobOptions named = NOW.withId("{order}:7 é");
    assertThat(queue.addAll(List.of("a", "b"), text -> named)).containsOnly("{order}:7 é");
    Delivery<String> job = next(queue);
    queue.add("c", named);
    assertThat(job.id()).isEqualTo("{order}:7 é");
    job.acknowledge();
    queue.add("d", named);
    assertThat(drain(queue)).containsExactly("d");
  }

  @Test
  void ownIdsAndGeneratedOnesNeverGetMixedUp() throws Exception {
    String generated = queue.add("a");
    queue.add("b", NOW.withId("1"));
    queue.add("twin", NOW.withId(generated));
    assertThat(queue.find("1").orElseThrow().payload()).isEqualTo("b");
    assertThat(queue.find(generated.replace("-1", "-2"))).isEmpty();
    assertThat(queue.find(generated + "9".repeat(400))).isEmpty();
    assertThat(queue.clear()).isEqualTo(2);
    assertThat(queue.add("c")).isNotEqualTo(generated);
  }

  @Test
  void findCancelAndRescheduleAnswerForEachState() throws Exception {
    List<String> ids = queue.addAll(List.of("running", "dead", "a", "b", "c"));
    String delayed = queue.add("delayed", LATER);
    Delivery<String> running = next(queue);
    next(queue).fail(new DoNotRetryException("no"));

    assertThat(
            Stream.of(ids.get(0), ids.get(1), ids.get(3), delayed)
                .map(id -> queue.find(id).orElseThrow().state()))
        .containsExactly(JobState.RUNNING, JobState.DEAD, JobState.WAITING, JobState.DELAYED);
    assertThat(queue.counts())
        .extracting(
            QueueCounts::waiting, QueueCounts::delayed, QueueCounts::running, QueueCounts::dead)
        .containsExactly(3L, 1L, 1L, 1L);
    assertThat(queue.cancel(running.id())).isEqualTo(CancelResult.RUNNING);
    assertThat(queue.cancel(ids.get(3))).isEqualTo(CancelResult.CANCELLED);
    assertThat(queue.cancel(ids.get(3))).isEqualTo(CancelResult.NOT_FOUND);
    assertThat(queue.reschedule(running.id(), Duration.ZERO)).isEqualTo(RescheduleResult.RUNNING);
    assertThat(queue.reschedule(ids.get(1), Duration.ZERO)).isEqualTo(RescheduleResult.DEAD);
    assertThat(queue.reschedule("none", Duration.ZERO)).isEqualTo(RescheduleResult.NOT_FOUND);
    assertThat(queue.reschedule(delayed, Instant.EPOCH)).isEqualTo(RescheduleResult.RESCHEDULED);
    assertThat(queue.deleteDead(delayed)).isFalse();
    assertThat(drain(queue)).containsExactly("a", "c", "delayed");
  }

  @Test
  void deadLettersKeepTheirErrorAndCanBeRetriedAndDeleted() throws Exception {
    JobQueue<String> strict =
        builderOn(recipes).attempts(2).backoff(Duration.ZERO, Duration.ZERO).build();
    List<String> ids = strict.addAll(texts(5));
    for (int i = 0; i < 10; i++) {
      next(strict).fail(new IllegalStateException("x".repeat(50_000), new IOException("disk é")));
    }
    JobInfo<String> dead = queue.find(ids.get(0)).orElseThrow();
    assertThat(dead.failedAttempts()).isEqualTo(2);
    assertThat(dead.error().orElseThrow())
        .contains("IllegalStateException", "Caused by: java.io.IOException: disk é")
        .hasSizeLessThan(2001);
    assertThat(paged(queue, JobState.DEAD, 2)).isEqualTo(texts(5));
    assertThat(queue.clear()).isZero();
    assertThat(queue.deleteDead(ids.get(1))).isTrue();
    assertThat(queue.retryDead(ids.get(3))).isTrue();
    assertThat(queue.retryDead(ids.get(3))).isFalse();
    assertThat(queue.retryAllDead()).isEqualTo(3);
    assertThat(next(queue)).extracting(Job::payload, Job::attempt).containsExactly("3", 1);
    assertThat(drain(queue)).containsExactly("0", "2", "4");
  }

  @Test
  void aJobThatNoLongerDecodesIsADeadLetterAndBlocksNothing() throws Exception {
    String bad = queue.add("{not json");
    JobQueue<Event> events = JobQueue.of(recipes, "q", Event.class);
    events.addAll(List.of(new Opened(Long.MAX_VALUE), new Closed(1, "moved")));
    assertThat(next(events).payload()).isEqualTo(new Opened(Long.MAX_VALUE));
    assertThat(next(events).payload()).isEqualTo(new Closed(1, "moved"));
    JobInfo<Event> dead = events.jobs(JobState.DEAD, 10).items().get(0);
    assertThat(dead.error().orElseThrow()).contains("Cannot decode job " + bad);
    assertThatThrownBy(dead::payload).isInstanceOf(CodecException.class).hasMessageContaining(bad);
    assertThat(dead.payloadBytes()).asString(UTF_8).isEqualTo("{not json");
  }

  @Test
  void pagesHaveNoGapOrRepeatWhileTheQueueChanges() throws Exception {
    List<String> ids = queue.addAll(texts(10));
    Page<JobInfo<String>> first = queue.jobs(JobState.WAITING, 4);
    queue.cancel(ids.get(3));
    next(queue);
    queue.add("10");
    assertThat(queueOn(client()).jobs(JobState.WAITING, 100, first.next().orElseThrow()).items())
        .extracting(JobInfo::payload)
        .isEqualTo(texts(11).subList(4, 11));
    assertThatThrownBy(() -> queue.jobs(JobState.DEAD, 4, first.next().get()))
        .hasMessageContaining("cursor");
    assertThatThrownBy(() -> queue.jobs(JobState.WAITING, 4, "?")).hasMessageContaining("cursor");

    JobQueue<String> other = queueOn(client());
    for (int i = 0; i < 3; i++) {
      next(other);
      next(queue);
    }
    assertThat(paged(queue, JobState.RUNNING, 2))
        .containsExactlyInAnyOrder("0", "1", "2", "4", "5", "6", "7");
  }

  @Test
  void largeAndBinaryPayloadsComeBackWholeAndInBoundedPages() throws Exception {
    JobQueue<byte[]> blobs = JobQueue.of(recipes, "q", byte[].class);
    Random random = new Random(4);
    List<byte[]> payloads =
        IntStream.of(0, 2048, 2049, 700_000, 700_000, 700_000, 1).mapToObj(byte[]::new).toList();
    payloads.forEach(random::nextBytes);
    blobs.addAll(payloads);
    assertThat(blobs.jobs(JobState.WAITING, 100).items()).hasSize(5);
    for (byte[] payload : payloads) {
      Delivery<byte[]> job = next(blobs);
      assertThat(job.payload()).isEqualTo(payload);
      job.acknowledge();
    }
    recipes.close();
    assertThat(keys()).isEmpty();
  }

  @Test
  void pauseStopsEveryWorkerUntilResume() throws Exception {
    queue.pause();
    queueOn(client()).work(2, this::note);
    queue.add("a");
    assertThat(queue.poll(ofMillis(100))).isEmpty();
    assertThat(queue.counts().paused()).isTrue();
    assertThat(seen).isEmpty();
    queue.resume();
    eventually().until(() -> seen.equals(List.of("a")));
  }

  @Test
  void clearGoesInStepsAndLeavesNoKey() {
    queue.addAll(texts(1500));
    queue.addAll(texts(450), text -> LATER.withId(text));
    assertThat(queue.clear()).isEqualTo(1950);
    recipes.close();
    assertThat(keys()).isEmpty();
  }

  @Test
  void concurrentAddsKeepEachCallersOrderAndTakeLittleRoom() throws Exception {
    Map<String, String> payloadById = new ConcurrentHashMap<>();
    Background.inParallel(
        16,
        thread ->
            texts(50)
                .forEach(
                    text -> payloadById.put(queue.add(thread + ":" + text), thread + ":" + text)));
    List<JobInfo<String>> jobs = queue.jobs(JobState.WAITING, 1000).items();
    assertThat(jobs).hasSize(800).allMatch(job -> job.payload().equals(payloadById.get(job.id())));
    assertThat(
            jobs.stream()
                .map(JobInfo::payload)
                .filter(text -> text.startsWith("3:"))
                .map(text -> text.substring(2)))
        .isEqualTo(texts(50));
    assertThat(jedis.zcard(redis.namespace() + ":queue:{q}:index")).isEqualTo(3);
  }

  @Test
  void aDeliveryCountsItsFirstVerdictOnly() throws Exception {
    String id = queue.add("a");
    Delivery<String> released = next(queue);
    assertThat(released.release()).isTrue();
    assertThat(released.acknowledge()).isFalse();
    try (Delivery<String> forgotten = next(queue)) {
      assertThat(forgotten.attempt()).isEqualTo(1);
    }
    assertThat(queue.find(id).orElseThrow().error().orElseThrow())
        .contains("without being acknowledged");
  }

  @Test
  void anInterruptedPollLosesNoJob() throws Exception {
    for (int i = 0; i < 30; i++) {
      Background<Boolean> poller = Background.start(() -> next(queue).release());
      queue.add("a");
      poller.interrupt();
      assertThat(catchThrowable(poller::join))
          .matches(e -> e == null || e instanceof InterruptedException);
      assertThat(next(queue).acknowledge()).isTrue();
    }
  }

  @Test
  void badInputIsRefusedBeforeAnythingIsSent() {
    assertThatThrownBy(() -> queue.addAll(Arrays.asList("a", null))).hasMessageContaining("null");
    assertThatThrownBy(() -> queue.addAll(texts(2), NOW.withId("x")))
        .hasMessageContaining("share the id");
    assertThatThrownBy(() -> queue.add("x".repeat((16 << 20) + 1))).hasMessageContaining("16 MiB");
    assertThatThrownBy(() -> NOW.withId("")).hasMessageContaining("empty");
    assertThatThrownBy(() -> NOW.withDueTime(Instant.MAX)).hasMessageContaining("due time");
    assertThatThrownBy(() -> NOW.withDelay(ChronoUnit.FOREVER.getDuration()))
        .hasMessageContaining("delay");
    assertThatThrownBy(() -> queue.jobs(JobState.DEAD, 0)).hasMessageContaining("page");
    assertThatThrownBy(() -> queue.clear(JobState.RUNNING)).hasMessageContaining("Running");
    assertThatThrownBy(() -> queue.work(0, this::note)).hasMessageContaining("concurrency");
    assertThat(keys()).isEmpty();
  }

  @Test
  void theDefaultRetriesTakeOverAnHourWithJitter() {
    Policy policy = Policy.DEFAULT;
    Set<Duration> totals =
        Stream.generate(
                () ->
                    IntStream.range(1, policy.attempts())
                        .mapToObj(policy::backoff)
                        .reduce(Duration.ZERO, Duration::plus))
            .limit(500)
            .collect(Collectors.toSet());
    assertThat(totals)
        .hasSizeGreaterThan(400)
        .allMatch(total -> total.toMinutes() >= 60 && total.toMinutes() < 130);
  }
}
