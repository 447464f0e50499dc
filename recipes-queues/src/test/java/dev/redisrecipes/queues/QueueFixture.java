package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Fixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** A queue of texts, and ways to look at it. */
abstract class QueueFixture extends Fixture {
  static final JobOptions NOW = JobOptions.defaults();
  static final JobOptions LATER = NOW.withDelay(Duration.ofHours(1));

  final List<String> seen = Collections.synchronizedList(new ArrayList<>());
  JobQueue<String> queue;

  @BeforeEach
  final void makeQueue() {
    queue = queueOn(recipes);
  }

  static JobQueue<String> queueOn(Recipes client) {
    return JobQueue.of(client, "q", String.class);
  }

  static JobQueue.Builder<String> builderOn(Recipes client) {
    return JobQueue.builder(client, "q", String.class);
  }

  static List<String> texts(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  static <T> Delivery<T> next(JobQueue<T> from) throws InterruptedException {
    return from.poll(ofSeconds(30)).orElseThrow();
  }

  static List<String> drain(JobQueue<String> from) throws InterruptedException {
    List<String> payloads = new ArrayList<>();
    for (var next = from.poll(Duration.ZERO); next.isPresent(); next = from.poll(Duration.ZERO)) {
      payloads.add(next.get().payload());
      assertThat(next.get().acknowledge()).isTrue();
    }
    return payloads;
  }

  static List<String> paged(JobQueue<String> from, JobState state, int size) {
    List<String> payloads = new ArrayList<>();
    for (Page<JobInfo<String>> page = from.jobs(state, size);
        ;
        page = from.jobs(state, size, page.next().get())) {
      page.items().forEach(job -> payloads.add(job.payload()));
      if (page.next().isEmpty()) {
        return payloads;
      }
    }
  }

  final void note(Job<String> job) {
    seen.add(job.payload());
  }

  final void awaitFinished() {
    eventually().until(() -> queue.counts().pending() == 0);
  }

  final void awaitIdleSessions(int count) {
    eventually()
        .until(() -> jedis.zlexcount(redis.namespace() + ":queue:{q}:index", "[i", "(j") == count);
  }
}
