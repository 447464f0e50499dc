package dev.redisrecipes.queues;

/** What became of one run of a job. */
public enum JobOutcome {
  COMPLETED,
  /** It failed, and will be tried again. */
  RETRYING,
  /** It failed, and is a dead letter. */
  DEAD,
  /** It went back to its place, with no attempt used up: the worker closed or lost the lease. */
  RETURNED
}
