package dev.redisrecipes.queues;

/** Does the work of a job. It may run more than once for a job, and on many threads at once. */
@FunctionalInterface
public interface JobHandler<T> {
  /**
   * Returning completes the job, and throwing anything fails this attempt. The thread is
   * interrupted if the job is taken away.
   *
   * @throws RetryLaterException to choose the time of the next attempt
   * @throws DoNotRetryException to have none
   */
  void handle(Job<T> job) throws Exception;
}
