package dev.redisrecipes.queues;

import dev.redisrecipes.spi.Reply;
import java.util.Arrays;
import java.util.Optional;

/** Where an unfinished job is. A completed job is not kept. */
public enum JobState {
  /** Due, and waiting for a worker. */
  WAITING("w"),
  /** Waiting for its time, at first or between attempts. Once it is due, any worker promotes it. */
  DELAYED("d"),
  /** Leased to a worker. */
  RUNNING("r"),
  /** Given up, and kept until it is retried or deleted. */
  DEAD("x");

  final String code;

  JobState(String code) {
    this.code = code;
  }

  /** Empty for the code that stands for no job. */
  static Optional<JobState> of(Reply reply) {
    String code = reply.asText();
    return Arrays.stream(values()).filter(state -> state.code.equals(code)).findFirst();
  }
}
