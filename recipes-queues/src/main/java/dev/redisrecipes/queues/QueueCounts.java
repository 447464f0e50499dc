package dev.redisrecipes.queues;

import java.time.Duration;
import java.util.Optional;

/**
 * How a queue stands, at one instant.
 *
 * @param oldestWaiting how long the oldest job has been due without being claimed, at any priority
 */
public record QueueCounts(
    long waiting,
    long delayed,
    long running,
    long dead,
    Optional<Duration> oldestWaiting,
    boolean paused) {
  /** The jobs that are still to run or running; dead letters are not among them. */
  public long pending() {
    return waiting + delayed + running;
  }
}
