package dev.redisrecipes.web;

import com.google.common.util.concurrent.RateLimiter;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Key;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets the caches of one client go around a Redis that is down, without each call waiting for it.
 */
final class Outage {
  private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

  private final Backend backend;
  private final RateLimiter warnings = RateLimiter.create(1.0 / 60);
  private final AtomicBoolean probing = new AtomicBoolean();
  private volatile long lastAnswer = System.nanoTime();
  private volatile boolean down;

  Outage(Backend backend) {
    this.backend = backend;
  }

  /** The result of some calls, or nothing if Redis fails them or is known to be down. */
  <R> Optional<R> attempt(Key probe, Supplier<R> calls) {
    if (down) {
      probe(probe);
      return Optional.empty();
    }
    long began = System.nanoTime();
    try {
      R result = calls.get();
      lastAnswer = began;
      return Optional.of(result);
    } catch (RecipesException e) {
      if (warnings.tryAcquire()) {
        LOG.warn("Loading without the cache: {}", e.getMessage());
      }
      // A full server still has hits to give, and so has a cluster that answered other calls.
      if (!(e instanceof RefusedException) && lastAnswer - began < 0) {
        down = true;
        probe(probe);
      }
      return Optional.empty();
    }
  }

  private void probe(Key key) {
    if (probing.compareAndSet(false, true)) {
      Futures.whenEnded(
          backend.submit(Call.command(Effect.FRESH_READ, "EXISTS").key(key).toleratingEviction()),
          (reply, failure) -> {
            down =
                failure instanceof UnavailableException && !(failure instanceof RefusedException);
            probing.set(false);
          });
    }
  }
}
