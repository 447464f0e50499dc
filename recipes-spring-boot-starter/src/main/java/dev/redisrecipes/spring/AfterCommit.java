package dev.redisrecipes.spring;

import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;

/**
 * Adds a job once the current transaction has committed, and never if it rolls back. Outside a
 * transaction the job is added at once. A job that cannot be encoded fails before the commit.
 *
 * <p>The commit and the add are two steps. A crash between them loses the job. If Redis fails, the
 * caller of the commit gets the exception, and the transaction stays committed.
 */
public final class AfterCommit {
  private AfterCommit() {}

  public static <T> void add(JobQueue<T> queue, T payload) {
    add(queue, payload, JobOptions.defaults());
  }

  public static <T> void add(JobQueue<T> queue, T payload, JobOptions options) {
    Transactions.afterCommit(queue.prepare(payload, options));
  }
}
