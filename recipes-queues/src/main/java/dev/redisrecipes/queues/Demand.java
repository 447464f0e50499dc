package dev.redisrecipes.queues;

import java.util.List;

/** Who a {@link Session} claims jobs for. It calls these on its own thread, and none may block. */
interface Demand {
  /** Whether there is room that is worth a turn now. */
  boolean wantsJobs();

  /** Reserves room for up to {@code most} jobs, as a turn begins. */
  int reserve(int most);

  /**
   * Takes the jobs of a turn, and frees the room that is left.
   *
   * @param dry whether the queue has no more, and will send a hint when it does
   */
  void deliver(int reserved, List<Claim> claims, boolean dry);

  /** Frees the room of a turn that failed. */
  void failed(int reserved, RuntimeException failure);

  /** Asked while the session holds no job. True ends it. */
  boolean isOver();
}
