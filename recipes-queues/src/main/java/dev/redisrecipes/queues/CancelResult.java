package dev.redisrecipes.queues;

/** The answer to {@link JobQueue#cancel}. */
public enum CancelResult {
  /** The job is deleted, and will not run. */
  CANCELLED,
  /** A worker has the job, which is left as it is. */
  RUNNING,
  /** The job has completed, was deleted, or never was. */
  NOT_FOUND
}
