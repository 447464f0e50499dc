package dev.redisrecipes.queues;

/** Takes the messages of a {@link Topic}, one call at a time. What it throws is logged. */
@FunctionalInterface
public interface TopicListener<T> {
  void onMessage(String topic, T message) throws Exception;

  /**
   * Messages may be missing at this point: the connection was lost, the buffer was full, or one did
   * not decode. Later ones follow, so this is the time to load afresh what they keep up to date.
   */
  default void onMissed() throws Exception {}
}
