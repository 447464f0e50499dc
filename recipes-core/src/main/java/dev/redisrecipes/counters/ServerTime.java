package dev.redisrecipes.counters;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The server's clock, from a reading that is at most a second old. It decides which day is today.
 */
final class ServerTime implements Wakeups.Listener {
  private static final Script TIME = Script.load(ServerTime.class, "time", Effect.READ);
  private static final long TRUST_NANOS = SECONDS.toNanos(1);

  private record Reading(long serverMillis, long nanoTime) {}

  private final Backend backend;
  private final Key anyKey;
  private volatile @Nullable Reading latest;

  private ServerTime(Backend backend) {
    this.backend = backend;
    this.anyKey = backend.key("clock", "days");
  }

  static ServerTime of(Backend backend) {
    return backend.service(
        ServerTime.class,
        ignored -> {
          ServerTime time = new ServerTime(backend);
          backend.wakeups().listen("server-time", time);
          return time;
        });
  }

  Instant now() {
    Reading reading = latest;
    if (reading == null || System.nanoTime() - reading.nanoTime() > TRUST_NANOS) {
      reading = new Reading(backend.run(TIME.call(anyKey)).asLong(), System.nanoTime());
      latest = reading;
    }
    return Instant.ofEpochMilli(reading.serverMillis())
        .plusNanos(System.nanoTime() - reading.nanoTime());
  }

  @Override
  public void onHint(String hint) {
    latest = null;
  }

  @Override
  public CompletableFuture<?> recheck() {
    latest = null;
    return CompletableFuture.allOf();
  }
}
