package dev.redisrecipes.proof.format;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.DoNotRetryException;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.JobState;
import dev.redisrecipes.queues.QueueCounts;
import dev.redisrecipes.queues.Schedule;
import dev.redisrecipes.queues.Worker;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

final class QueueExhibit implements Exhibit {
  private static final String LARGE = "large ".repeat(400);

  @Override
  public void write(Recipes recipes) throws Exception {
    JobQueue<String> mail = mail(recipes);
    mail.addAll(List.of("dead", "running", "first", "second", LARGE));
    assertThat(mail.poll(ofSeconds(30)).orElseThrow().fail(new DoNotRetryException("bounced")))
        .isTrue();
    assertThat(mail.poll(ofSeconds(30)).orElseThrow().payload()).isEqualTo("running");
    mail.add("urgent", JobOptions.defaults().withPriority(9).withId("order 7"));
    mail.add("delayed", JobOptions.defaults().withDelay(ofMinutes(45)));
    mail.schedule("digest", Schedule.cron("50 12 * * *", ZoneOffset.UTC), "digest");
  }

  @Override
  public void open(Recipes recipes) {
    JobQueue<String> mail = mail(recipes);
    assertThat(mail.counts())
        .extracting(
            QueueCounts::waiting, QueueCounts::delayed, QueueCounts::running, QueueCounts::dead)
        .containsExactly(4L, 1L, 1L, 1L);
    assertThat(mail.find("order 7").orElseThrow().priority()).isEqualTo(9);
    assertThat(mail.jobs(JobState.DEAD, 1).items().get(0).error().orElseThrow())
        .contains("bounced");
    assertThat(mail.schedules(1).items().get(0).nextTick())
        .isEqualTo(StorageFormatTest.THEN.plus(ofMinutes(50)));
  }

  @Override
  public void openLater(Recipes recipes) {
    Queue<String> ran = new ConcurrentLinkedQueue<>();
    try (Worker unused = mail(recipes).work(1, job -> ran.add(job.payload()))) {
      eventually().until(() -> ran.size() == 7);
    }
    assertThat(ran)
        .containsSubsequence("urgent", "first", "second", LARGE, "delayed")
        .contains("running", "digest");
  }

  private static JobQueue<String> mail(Recipes recipes) {
    return JobQueue.builder(recipes, "mail", String.class).lease(ofMinutes(30)).build();
  }
}
