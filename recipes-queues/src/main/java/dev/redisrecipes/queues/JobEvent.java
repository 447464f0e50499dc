package dev.redisrecipes.queues;

import java.time.Duration;
import java.util.Optional;

/** One run of a job by a {@link Worker}, for logs and metrics. */
public record JobEvent(
    String queue,
    String jobId,
    int attempt,
    JobOutcome outcome,
    Duration ranFor,
    Optional<Throwable> error) {}
