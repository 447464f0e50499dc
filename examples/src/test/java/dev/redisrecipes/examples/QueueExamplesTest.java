package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueueExamplesTest {
  @Test
  void jobQueue() throws Exception {
    assertThat(Examples.outputOf(JobQueueExample::main))
        .containsExactly(
            "Sent Your code to bob@example.com",
            "Sent Welcome to ada@example.com",
            "Sent Reminder to ada@example.com",
            "Gave up on nobody");
  }

  @Test
  void schedule() throws Exception {
    assertThat(Examples.outputOf(ScheduleExample::main))
        .containsExactly(
            "Refresh the rates",
            "Refresh the rates",
            "Removing rates: every PT0.1S",
            "Removing report: cron Europe/Paris 0 3 1 * *");
  }

  @Test
  void topic() throws Exception {
    assertThat(Examples.outputOf(TopicExample::main))
        .containsExactly("prices.tea is now 350", "prices.tea is now 320");
  }
}
