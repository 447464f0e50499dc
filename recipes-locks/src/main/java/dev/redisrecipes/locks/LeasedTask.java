package dev.redisrecipes.locks;

/** Work that runs under a lease and gives a result. */
@FunctionalInterface
public interface LeasedTask<T, E extends Exception> {
  T call(Lease lease) throws E;
}
