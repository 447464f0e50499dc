package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.JobInfo;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.JobState;
import dev.redisrecipes.queues.Worker;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One queue that only fills, to show what is stored, and one with workers. */
final class Jobs implements Workload {
  private final Ledger stored = new Ledger("waiting jobs");
  private final Ledger worked = new Ledger("worked jobs");
  private final Set<String> handled = ConcurrentHashMap.newKeySet();

  @Override
  public Step join(Recipes client) {
    JobQueue<String> waiting = waiting(client);
    JobQueue<String> busy = busy(client);
    Worker worker = work(busy);
    return Workload.closing(
        worker::close,
        random -> {
          JobOptions options =
              JobOptions.defaults()
                  .withPriority(random.nextInt(3))
                  .withDelay(ofMillis(random.nextInt(2) * 300L));
          if (random.nextBoolean()) {
            stored.write(waiting::add);
          } else {
            worked.write(id -> busy.add(id, options));
          }
        });
  }

  @Override
  public void check(Recipes client) {
    JobQueue<String> waiting = waiting(client);
    stored.assertStoredOnce(
        Workload.everyPage(
                waiting.jobs(JobState.WAITING, 1000),
                next -> waiting.jobs(JobState.WAITING, 1000, next))
            .stream()
            .map(JobInfo::payload)
            .toList());
    JobQueue<String> busy = busy(client);
    try (Worker unused = work(busy)) {
      eventually().until(() -> busy.counts().pending() == 0);
    }
    worked.assertStoredOnce(handled);
  }

  @Override
  public void tidy(Recipes client) {
    waiting(client).clear();
  }

  private Worker work(JobQueue<String> queue) {
    return queue.work(4, job -> handled.add(job.payload()));
  }

  private static JobQueue<String> waiting(Recipes client) {
    return JobQueue.of(client, "waiting", String.class);
  }

  private static JobQueue<String> busy(Recipes client) {
    return JobQueue.builder(client, "busy", String.class)
        .lease(Leases.LEASE)
        .lostLeases(100)
        .build();
  }
}
