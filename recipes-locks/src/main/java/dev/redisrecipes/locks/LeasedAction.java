package dev.redisrecipes.locks;

/** Work that runs under a lease. */
@FunctionalInterface
public interface LeasedAction<E extends Exception> {
  void run(Lease lease) throws E;
}
