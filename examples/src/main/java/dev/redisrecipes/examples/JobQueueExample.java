package dev.redisrecipes.examples;

import static java.time.Duration.ofMillis;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.DoNotRetryException;
import dev.redisrecipes.queues.JobInfo;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.JobState;
import dev.redisrecipes.queues.Worker;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Sends mail in the background, with priorities, a delay, retries and dead letters. */
public final class JobQueueExample {
  record Email(String to, String subject) {}

  private JobQueueExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      JobQueue<Email> mail = JobQueue.of(recipes, "mail", Email.class);
      mail.addAll(List.of(new Email("ada@example.com", "Welcome"), new Email("nobody", "Welcome")));
      mail.add(new Email("bob@example.com", "Your code"), JobOptions.defaults().withPriority(9));

      // With an id of your own, adding twice is harmless, and you can cancel by it.
      JobOptions reminder = JobOptions.defaults().withId("remind:ada").withDelay(ofMillis(300));
      mail.add(new Email("ada@example.com", "Reminder"), reminder);
      mail.add(new Email("ada@example.com", "Reminder"), reminder);

      // A service keeps its worker for as long as it runs. Any other exception would be retried.
      CountDownLatch sent = new CountDownLatch(3);
      Worker worker =
          mail.work(
              1,
              job -> {
                Email email = job.payload();
                if (!email.to().contains("@")) {
                  throw new DoNotRetryException("Not an address: " + email.to());
                }
                System.out.println("Sent " + email.subject() + " to " + email.to());
                sent.countDown();
              });
      sent.await();
      worker.close();

      for (JobInfo<Email> dead : mail.jobs(JobState.DEAD, 20).items()) {
        System.out.println("Gave up on " + dead.payload().to());
        mail.deleteDead(dead.id());
      }
    }
  }
}
