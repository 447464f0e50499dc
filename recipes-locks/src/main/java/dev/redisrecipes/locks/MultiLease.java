package dev.redisrecipes.locks;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The {@link Lease}s of a {@link MultiLock}, which are held, lost and closed as one. */
public final class MultiLease implements AutoCloseable {
  private final Map<String, Lease> leases;

  MultiLease(Map<String, Lease> leases) {
    this.leases = leases;
  }

  /** The fencing token of one lock. Tokens of different locks cannot be compared. */
  public long token(String name) {
    Lease lease = leases.get(name);
    checkArgument(lease != null, "'%s' is not one of the locks that were taken", name);
    return lease.token();
  }

  /** Whether all are surely still held. */
  public boolean isHeld() {
    return leases.values().stream().allMatch(Lease::isHeld);
  }

  /** Runs the callback once, on a background thread, when the first of them is lost. */
  public void onLost(Runnable callback) {
    requireNonNull(callback, "callback");
    AtomicBoolean told = new AtomicBoolean();
    leases
        .values()
        .forEach(
            lease ->
                lease.onLost(
                    () -> {
                      if (!told.getAndSet(true)) {
                        callback.run();
                      }
                    }));
  }

  /** Releases them all, as {@link Lease#close} does. */
  @Override
  public void close() {
    leases.values().forEach(Lease::beginClosing);
    leases.values().forEach(Lease::close);
  }
}
