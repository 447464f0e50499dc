package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;

import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.Fixture;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Looks at waiting lines from outside. */
abstract class LineFixture extends Fixture {
  /** Short enough to wait out, and long enough for a busy machine to renew. */
  static final Duration SHORT_LEASE = ofMillis(1500);

  /** The holders, waiters and tombstones in this test's lines. */
  final long requests() {
    return keys().stream()
        .filter(key -> jedis.type(key).equals("hash"))
        .mapToLong(key -> Math.max(0, jedis.hlen(key) - 1))
        .sum();
  }

  /** Starts a wait, and returns once it stands in line. */
  final <T> Background<T> queue(Callable<T> wait) {
    long before = requests();
    Background<T> waiter = Background.start(wait);
    eventually().until(() -> requests() > before);
    return waiter;
  }

  final void awaitNoKeys() {
    eventually().until(() -> keys().isEmpty());
  }
}
