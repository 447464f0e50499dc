package dev.redisrecipes.queues;

import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import java.time.Instant;
import java.util.Optional;

/** A job as it stood when it was looked up. */
public final class JobInfo<T> {
  private final StoredJob stored;
  private final JobState state;
  private final Codec<T> codec;

  JobInfo(StoredJob stored, JobState state, Codec<T> codec) {
    this.stored = stored;
    this.state = state;
    this.codec = codec;
  }

  public String id() {
    return stored.id();
  }

  public JobState state() {
    return state;
  }

  /**
   * Decodes the payload, only now, so that a page can list a job that no longer decodes.
   *
   * @throws CodecException if this is such a job
   */
  public T payload() {
    return stored.decode(codec);
  }

  /** The payload as it is stored. */
  public byte[] payloadBytes() {
    return stored.payload.clone();
  }

  public int priority() {
    return stored.priority;
  }

  public int failedAttempts() {
    return stored.failures;
  }

  public Instant addedAt() {
    return Packed.instant(stored.addedMicros);
  }

  /** When it falls or fell due. For a dead letter, when it died. */
  public Instant dueAt() {
    return Packed.instant(stored.readyMicros);
  }

  /** The latest failure, with the start of its stack trace. */
  public Optional<String> error() {
    return Optional.of(stored.error).filter(error -> !error.isEmpty());
  }

  @Override
  public String toString() {
    return stored + " (" + state + ")";
  }
}
