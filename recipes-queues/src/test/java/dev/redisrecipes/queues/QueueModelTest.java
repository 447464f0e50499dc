package dev.redisrecipes.queues;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded operations against a list that is kept in order. */
class QueueModelTest extends QueueFixture {
  private record Entry(String id, String payload, int priority, int place) {}

  private final List<Entry> waiting = new ArrayList<>();
  private final List<Entry> delayed = new ArrayList<>();
  private final List<Entry> dead = new ArrayList<>();
  private final Map<Entry, Delivery<String>> running = new LinkedHashMap<>();
  private Random random;
  private int clock;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void theQueueAgreesWithTheModel(long seed) throws Exception {
    random = new Random(seed);
    for (int step = 0; step < 300; step++) {
      act();
      waiting.sort(Comparator.comparing(Entry::priority).reversed().thenComparing(Entry::place));
      if (step % 10 == 0) {
        compare(JobState.WAITING, waiting);
        compare(JobState.DELAYED, delayed);
        compare(JobState.DEAD, dead);
        assertThat(queue.counts())
            .extracting(
                QueueCounts::waiting, QueueCounts::delayed, QueueCounts::running, QueueCounts::dead)
            .containsExactly(
                (long) waiting.size(),
                (long) delayed.size(),
                (long) running.size(),
                (long) dead.size());
      }
    }
    running.values().forEach(Delivery::acknowledge);
    assertThat(queue.clear() + queue.clear(JobState.DEAD))
        .isEqualTo(waiting.size() + delayed.size() + dead.size());
    recipes.close();
    assertThat(keys()).isEmpty();
  }

  private void act() throws InterruptedException {
    List<Entry> some = List.of(waiting, waiting, delayed, dead).get(random.nextInt(4));
    switch (random.nextInt(10)) {
      case 0, 1, 2 -> add(random.nextInt(5) == 0);
      case 3, 4, 5 -> claim();
      case 6, 7 -> settle();
      default -> {
        if (!some.isEmpty()) {
          change(some);
        }
      }
    }
  }

  private void add(boolean later) {
    int priority = random.nextInt(4) / 3;
    List<String> payloads =
        texts(1 + random.nextInt(4)).stream().map(text -> clock + "/" + text).toList();
    List<String> ids = queue.addAll(payloads, (later ? LATER : NOW).withPriority(priority));
    for (int i = 0; i < ids.size(); i++) {
      (later ? delayed : waiting).add(new Entry(ids.get(i), payloads.get(i), priority, clock++));
    }
  }

  private void claim() throws InterruptedException {
    Optional<Delivery<String>> job = queue.poll(Duration.ZERO);
    assertThat(job.map(Job::id)).isEqualTo(waiting.stream().findFirst().map(Entry::id));
    job.ifPresent(delivery -> running.put(waiting.remove(0), delivery));
  }

  private void settle() {
    if (running.isEmpty()) {
      return;
    }
    Entry entry = List.copyOf(running.keySet()).get(random.nextInt(running.size()));
    assertThat(queue.cancel(entry.id())).isEqualTo(CancelResult.RUNNING);
    Delivery<String> job = running.remove(entry);
    boolean counted =
        switch (random.nextInt(5)) {
          case 0 -> job.release() && waiting.add(entry);
          case 1 -> job.fail(new DoNotRetryException("no")) && dead.add(entry);
          case 2 -> job.fail(new RetryLaterException(Duration.ofHours(1))) && delayed.add(entry);
          case 3 ->
              job.fail(new RetryLaterException(Duration.ZERO)) && waiting.add(atTheBack(entry));
          default -> job.acknowledge();
        };
    assertThat(counted).isTrue();
  }

  private void change(List<Entry> from) {
    boolean isDead = dead.containsAll(from);
    Entry entry = from.remove(random.nextInt(from.size()));
    if (random.nextBoolean()) {
      assertThat(queue.cancel(entry.id())).isEqualTo(CancelResult.CANCELLED);
    } else {
      assertThat(
              isDead
                  ? queue.retryDead(entry.id())
                  : queue.reschedule(entry.id(), Duration.ZERO) == RescheduleResult.RESCHEDULED)
          .isTrue();
      waiting.add(atTheBack(entry));
    }
  }

  private Entry atTheBack(Entry entry) {
    return new Entry(entry.id(), entry.payload(), entry.priority(), clock++);
  }

  private void compare(JobState state, List<Entry> expected) {
    assertThat(paged(queue, state, 1 + random.nextInt(20)))
        .isEqualTo(expected.stream().map(Entry::payload).toList());
  }
}
