package dev.redisrecipes.examples;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.Delivery;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.Schedule;
import dev.redisrecipes.queues.ScheduleInfo;
import java.time.ZoneId;

/** Recurring jobs, which every instance may declare, taken here by a loop of one's own. */
public final class ScheduleExample {
  private ScheduleExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      JobQueue<String> chores = JobQueue.of(recipes, "chores", String.class);
      chores.schedule(
          "report", Schedule.cron("0 3 1 * *", ZoneId.of("Europe/Paris")), "Mail the report");
      chores.schedule("rates", Schedule.every(ofMillis(100)), "Refresh the rates");

      for (int i = 0; i < 2; i++) {
        try (Delivery<String> job = chores.poll(ofSeconds(30)).orElseThrow()) {
          System.out.println(job.payload());
          job.acknowledge();
        }
      }

      // Schedules are stored in Redis, and outlive the process.
      for (ScheduleInfo schedule : chores.schedules(20).items()) {
        System.out.println("Removing " + schedule.name() + ": " + schedule.rule());
        chores.unschedule(schedule.name());
      }
      chores.clear();
    }
  }
}
