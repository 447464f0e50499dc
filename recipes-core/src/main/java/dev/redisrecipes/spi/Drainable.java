package dev.redisrecipes.spi;

/**
 * A {@link Backend#service} that runs users' code, which may need any recipe until it has finished.
 */
public interface Drainable {
  /**
   * Lets that code finish, before any service is closed. It is called at every close, returns only
   * once that code has finished, and must not throw.
   */
  void drain();

  /** Whether {@link #drain} would wait for this very thread. Then another thread closes. */
  default boolean waitsForThisThread() {
    return false;
  }
}
