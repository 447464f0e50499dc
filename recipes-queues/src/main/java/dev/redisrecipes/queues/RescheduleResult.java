package dev.redisrecipes.queues;

/** The answer to {@link JobQueue#reschedule(String, Duration)}. */
public enum RescheduleResult {
  RESCHEDULED,
  /** A worker has the job, which is left as it is. */
  RUNNING,
  /** The job is a dead letter, which only {@link JobQueue#retryDead} brings back. */
  DEAD,
  /** The job has completed, was deleted, or never was. */
  NOT_FOUND
}
