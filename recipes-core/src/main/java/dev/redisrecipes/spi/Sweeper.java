package dev.redisrecipes.spi;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.Usage;
import dev.redisrecipes.internal.Engine;
import dev.redisrecipes.internal.Receipts;
import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds, by a rare and slow {@code SCAN}, keys that a crashed client left and nobody has used
 * since. Such keys carry no TTL, which would let Redis evict them while they matter.
 */
public final class Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final Script EXPIRE_RECEIPTS =
      Script.load(Sweeper.class, "expire-receipts", Effect.REPEATABLE);
  private static final Duration INTERVAL = Duration.ofHours(1);
  private static final Duration PAUSE_BETWEEN_STEPS = Duration.ofMillis(100);

  private final Backend backend;
  private final Engine engine;
  private final Map<String, Consumer<Key>> tidiers = new ConcurrentHashMap<>();

  Sweeper(Backend backend, Engine engine) {
    this.backend = backend;
    this.engine = engine;
    register(Receipts.KIND, this::expireReceipts);
    schedule();
  }

  /** Hands each key of a kind to {@code tidy}, about once an hour. */
  public void register(String kind, Consumer<Key> tidy) {
    tidiers.put(kind, tidy);
  }

  /** Sweeps now, at full speed. */
  public void sweepNow() {
    sweep(Duration.ZERO);
  }

  /** Deletes every key of the namespace, for a test or a demo that has one of its own. */
  public void deleteEverything() {
    scan(
        Duration.ZERO,
        (kind, key) ->
            backend.run(Call.command(Effect.REPEATABLE, "UNLINK").key(key).toleratingEviction()));
  }

  /** See {@code Recipes.usage}. */
  public SortedMap<String, Usage> usage() {
    Census census = new Census(backend);
    scan(Duration.ZERO, census::count);
    return census.result();
  }

  private void schedule() {
    long millis = (long) (INTERVAL.toMillis() * ThreadLocalRandom.current().nextDouble(0.5, 1.5));
    backend
        .timers()
        .after(
            Duration.ofMillis(millis),
            () -> {
              try {
                sweep(PAUSE_BETWEEN_STEPS);
              } catch (RecipesException e) {
                LOG.debug("Gave up this sweep", e);
              } finally {
                schedule();
              }
            });
  }

  private void sweep(Duration pause) {
    scan(
        pause,
        (kind, key) -> {
          try {
            tidiers.getOrDefault(kind, ignored -> {}).accept(key);
          } catch (RefusedException e) {
            LOG.debug("Left {} as it is", key, e);
          }
        });
  }

  private void scan(Duration pause, BiConsumer<String, Key> visitor) {
    String prefix = engine.settings().namespace() + ":";
    engine.scan(
        prefix,
        pause,
        name -> {
          int tag = name.indexOf(":{", prefix.length());
          String kind = tag < 0 ? "" : name.substring(prefix.length(), tag);
          // With a colon in it, the key is of a longer namespace that starts as this one does.
          if (!kind.isEmpty() && !kind.contains(":")) {
            visitor.accept(kind, new Key(name));
          }
        });
  }

  private void expireReceipts(Key key) {
    String cursor = "0";
    do {
      cursor = backend.run(EXPIRE_RECEIPTS.call(key).arg(cursor).toleratingEviction()).asText();
    } while (!cursor.equals("0"));
  }
}
