package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Page;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchedulesTest extends QueueFixture {
  @Test
  void schedulesAreReplacedListedAndRemoved() throws Exception {
    Schedule yearly = Schedule.cron("0 3 1 1 *", ZoneId.of("Europe/Paris"));
    Stream.of("b", "é", "a").forEach(name -> queue.schedule(name, yearly, "old"));
    queue.schedule("b", Schedule.every(ofMillis(20)), "new", 3);
    Page<ScheduleInfo> page = queue.schedules(2);
    assertThat(page.items())
        .extracting(ScheduleInfo::rule)
        .containsExactly("cron Europe/Paris 0 3 1 1 *", "every PT0.02S");
    assertThat(queue.schedules(2, page.next().orElseThrow()).items())
        .extracting(ScheduleInfo::name)
        .containsExactly("é");
    for (int i = 0; i < 3; i++) {
      Delivery<String> job = next(queue);
      assertThat(job).extracting(Job::payload, Job::priority).containsExactly("new", 3);
      job.acknowledge();
    }
    assertThat(Stream.of("a", "b", "é", "a").map(queue::unschedule))
        .containsExactly(true, true, true, false);
    queue.clear();
    recipes.close();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aCronScheduleTicks() {
    queue.work(1, this::note);
    queue.schedule("each second", Schedule.cron("* * * * * *", ZoneOffset.UTC), "tick");
    eventually().until(() -> seen.contains("tick"));
  }
}
