package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Timers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs handlers, and turns what they do into verdicts. */
final class Attempts {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final @Nullable Duration timeLimit;
  private final List<Consumer<JobEvent>> listeners;
  private final Map<Claim, Running> running = new ConcurrentHashMap<>();
  private final Alarm overdue;

  private record Running(Thread thread, long since, Policy policy) {}

  Attempts(@Nullable Duration timeLimit, List<Consumer<JobEvent>> listeners, Timers timers) {
    this.timeLimit = timeLimit;
    this.listeners = List.copyOf(listeners);
    this.overdue = timers.alarm(this::endOverdue);
  }

  <T> void run(Claim claim, JobQueue<T> queue, JobHandler<T> handler) {
    long start = System.nanoTime();
    if (!claim.enter()) {
      claim.handBack();
      return;
    }
    running.put(claim, new Running(Thread.currentThread(), start, queue.policy));
    if (timeLimit != null) {
      overdue.ringBy(start + timeLimit.toNanos());
    }
    try {
      Verdict verdict = attempt(claim, queue, handler);
      claim.exit();
      announce(claim.job, claim.settle(verdict), start);
    } finally {
      running.remove(claim);
    }
  }

  boolean runsOn(Thread thread) {
    return running.values().stream().anyMatch(each -> each.thread().equals(thread));
  }

  static void log(StoredJob job, Verdict verdict) {
    Throwable error = verdict.error().orElse(null);
    if (verdict.outcome() == JobOutcome.DEAD) {
      LOG.error("Gave up {}, which is now a dead letter", job, error);
    } else if (error != null && !(error instanceof RetryLaterException)) {
      LOG.warn("Attempt {} at {} failed, and it will be retried", job.failures + 1, job, error);
    }
  }

  private static <T> Verdict attempt(Claim claim, JobQueue<T> queue, JobHandler<T> handler) {
    boolean decoded = false;
    try {
      Job<T> job = new Job<>(claim, claim.job.decode(queue.codec));
      decoded = true;
      handler.handle(job);
      return Verdict.COMPLETE;
    } catch (Throwable e) {
      return decoded ? queue.policy.afterFailure(claim.job, e) : Verdict.bury(e);
    }
  }

  private void announce(StoredJob job, Verdict verdict, long start) {
    for (Consumer<JobEvent> listener : listeners) {
      report(
          job,
          () ->
              listener.accept(
                  new JobEvent(
                      job.queue,
                      job.id(),
                      job.failures + 1,
                      verdict.outcome(),
                      Duration.ofNanos(System.nanoTime() - start),
                      verdict.error())));
    }
    if (verdict.error().isPresent()) {
      report(job, () -> log(job, verdict));
    }
  }

  private static void report(StoredJob job, Runnable telling) {
    try {
      telling.run();
    } catch (RuntimeException | Error e) {
      LOG.error("Could not report the outcome of {}", job, e);
    }
  }

  private void endOverdue() {
    Duration limit = requireNonNull(timeLimit);
    running.forEach(
        (claim, each) -> {
          long deadline = each.since() + limit.toNanos();
          if (deadline - System.nanoTime() > 0) {
            overdue.ringBy(deadline);
          } else if (!claim.isSettled()) {
            TimeoutException error =
                new TimeoutException(
                    "The handler ran past its time limit of " + limit.toMillis() + " ms");
            error.setStackTrace(each.thread().getStackTrace());
            claim.overrule(each.policy().afterFailure(claim.job, error));
          }
        });
  }
}
