package dev.redisrecipes.web;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The number that tells a cache's entries from those that were cleared.
 *
 * <p>It is in a slot of its own, so reading it with every entry would double the cost of a hit.
 * Instead a client trusts it for a moment after asking, and whoever raises it waits that moment
 * out.
 */
final class Generation {
  private static final Script FIRST =
      Script.load(Generation.class, "cache/first-generation", Effect.REPEATABLE);
  private static final Script NEXT =
      Script.load(Generation.class, "cache/next-generation", Effect.CONFIRMED);
  private static final Duration TRUSTED_FOR = Duration.ofMillis(100);

  /** Stands for a cache that has no generation yet, and so no entry. */
  static final long NONE = Long.MAX_VALUE;

  private record Sighting(long number, long askedAt) {}

  /** Ends the trust at a recheck, as when a test has emptied the server. */
  private static final class Doubt implements Wakeups.Listener {
    volatile long since = System.nanoTime();

    Doubt(Backend backend) {
      backend.wakeups().listen("cache-generation", this);
    }

    @Override
    public void onHint(String hint) {}

    @Override
    public CompletableFuture<?> recheck() {
      since = System.nanoTime();
      return CompletableFuture.completedFuture(true);
    }
  }

  private final Backend backend;
  private final Doubt doubt;
  private final Key key;
  private volatile Sighting last = new Sighting(NONE, 0);

  Generation(Backend backend, Key key) {
    this.backend = backend;
    this.doubt = backend.service(Doubt.class, Doubt::new);
    this.key = key;
  }

  /** The replies to some reads, and the generation to judge them by. */
  record Reading(long generation, List<Reply> replies) {}

  /** Runs the reads, and asks for the generation in the same round trip if it has to. */
  Reading readWith(List<Call> reads, Duration limit) {
    Sighting seen = last;
    long now = System.nanoTime();
    if (seen.number() != NONE
        && now - seen.askedAt() < TRUSTED_FOR.toNanos()
        && seen.askedAt() - doubt.since > 0) {
      return new Reading(seen.number(), backend.runAll(reads));
    }
    List<Call> calls = new ArrayList<>(reads);
    calls.add(Call.command(Effect.FRESH_READ, "GET").key(key).toleratingEviction().within(limit));
    List<Reply> replies = backend.runAll(calls);
    Reply stored = replies.get(reads.size());
    return new Reading(
        remember(stored.isNil() ? NONE : stored.asLong(), now), replies.subList(0, reads.size()));
  }

  /** The generation for new entries. */
  long forWriting(Duration limit) {
    long number = readWith(List.of(), limit).generation();
    long now = System.nanoTime();
    return number != NONE
        ? number
        : remember(backend.run(FIRST.call(key).toleratingEviction().within(limit)).asLong(), now);
  }

  /** Returns once no client trusts the old number, with a tenth more for the error of clocks. */
  void raise() {
    backend.run(NEXT.call(key).toleratingEviction());
    Uninterruptibles.sleepUninterruptibly(TRUSTED_FOR.plus(TRUSTED_FOR.dividedBy(10)));
  }

  private long remember(long number, long askedAt) {
    last = new Sighting(number, askedAt);
    return number;
  }
}
