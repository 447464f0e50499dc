package dev.redisrecipes.queues;

import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a job is added. It is immutable: each {@code with} returns a copy. */
public final class JobOptions {
  private static final JobOptions DEFAULTS = new JobOptions(0, Due.NOW, "", 0);

  final int priority;
  final Due due;

  /** Empty where the queue makes the id. */
  final String id;

  final long uniqueMicros;

  private JobOptions(int priority, Due due, String id, long uniqueMicros) {
    this.priority = priority;
    this.due = due;
    this.id = id;
    this.uniqueMicros = uniqueMicros;
  }

  /** Priority 0, due now, and a generated id. */
  public static JobOptions defaults() {
    return DEFAULTS;
  }

  /** Among the jobs that are due, a higher priority runs first. */
  public JobOptions withPriority(int priority) {
    return new JobOptions(priority, due, id, uniqueMicros);
  }

  /** Runs no sooner than this long after Redis took the job. It replaces a due time. */
  public JobOptions withDelay(Duration delay) {
    return new JobOptions(priority, Due.after(delay), id, uniqueMicros);
  }

  /** Runs no sooner than this time on the server's clock. It replaces a delay. */
  public JobOptions withDueTime(Instant time) {
    return new JobOptions(priority, Due.at(time), id, uniqueMicros);
  }

  /**
   * Names the job. Adding this id again does nothing until the job has completed or been deleted; a
   * dead letter keeps its id.
   */
  public JobOptions withId(String id) {
    return withId(id, Duration.ZERO);
  }

  /**
   * As {@link #withId(String)}, and completing the job frees the id no sooner than this long after
   * it was added.
   */
  public JobOptions withId(String id, Duration uniqueFor) {
    return new JobOptions(
        priority,
        due,
        Limits.name(id, "job id"),
        Packed.micros(
            Limits.between(uniqueFor, Duration.ZERO, Due.LONGEST, "time that an id stays taken")));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JobOptions that
        && priority == that.priority
        && due.equals(that.due)
        && id.equals(that.id)
        && uniqueMicros == that.uniqueMicros;
  }

  @Override
  public int hashCode() {
    return Objects.hash(priority, due, id, uniqueMicros);
  }
}
