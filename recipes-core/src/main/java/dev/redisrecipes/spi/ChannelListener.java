package dev.redisrecipes.spi;

/**
 * Takes what comes for a channel, in order. Its methods run on the thread that reads the
 * subscription, and must not block.
 */
public interface ChannelListener {
  /**
   * Redis delivers from now on. It comes again after each new connection, before which messages may
   * have been missed.
   */
  void onSubscribed();

  /** Redis forbids the channel. It is asked again every half minute. */
  void onRefused(String error);

  /** Other listeners of the channel get the same array. */
  void onMessage(String channel, byte[] message);
}
