package dev.redisrecipes.spi;

/**
 * A {@link Backend#service} that runs users' code, which may need any recipe until it has finished.
 */
public interface Drainable {
  /**
   * Lets that code finish, before any service is closed. It is called at every close, and must not
   * throw.
   */
  void drain();
}
