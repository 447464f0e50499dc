package dev.redisrecipes.social;

/** Takes a user's messages, one at a time, and each room's in order. */
@FunctionalInterface
public interface MessageListener {
  /** What it throws is logged, and the next message follows. */
  void onMessage(Message message) throws Exception;
}
