package dev.redisrecipes.web;

import dev.redisrecipes.spi.Key;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A load that runs in this process. Threads that miss its key meanwhile share how it ends. */
final class Flight {
  /** The right to store the result, which Redis grants and an invalidation takes away. */
  record Claim(String id, String fence, long generation) {}

  final Key key;
  final Thread thread = Thread.currentThread();

  /** The {@code nanoTime} after which nobody waits for it. */
  final long deadline;

  /** The result or the loader's failure. Empty means that those who wait must look again. */
  final CompletableFuture<Optional<CacheEntry>> outcome = new CompletableFuture<>();

  /** Empty for a load that goes around Redis. */
  final Optional<Claim> claim;

  Flight(Key key, Duration timeout, Optional<Claim> claim) {
    this.key = key;
    this.deadline = System.nanoTime() + timeout.toNanos();
    this.claim = claim;
  }

  /** What it is known by: its claim's id, or else its key. */
  Object name() {
    return claim.<Object>map(Claim::id).orElse(key);
  }
}
