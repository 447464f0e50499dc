package dev.redisrecipes.locks;

import dev.redisrecipes.RecipesException;

/** Work went on under a lease that had been lost, so someone else may have held it meanwhile. */
public final class LeaseLostException extends RecipesException {
  private static final long serialVersionUID = 1L;

  LeaseLostException(Lease lease) {
    super(lease + " was lost before its work ended, so another holder may have run meanwhile");
  }
}
