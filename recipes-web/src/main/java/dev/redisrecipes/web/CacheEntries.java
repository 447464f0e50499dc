package dev.redisrecipes.web;

import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** What one cache asks of Redis. It deals in bytes, and throws whatever goes wrong. */
final class CacheEntries {
  private static final Script CLAIM = script("claim", Effect.REPEATABLE);
  private static final Script FINISH = script("finish", Effect.REPEATABLE);
  private static final Script PUT_IF_ABSENT = script("put-if-absent", Effect.WRITE);
  private static final Script INVALIDATE = script("invalidate", Effect.CONFIRMED);

  /** The settings of a handle, with lifetimes in milliseconds. Absence with 0 is not stored. */
  record Terms(
      long lifetime,
      long absenceLifetime,
      double jitter,
      Duration loadTimeout,
      Duration patience) {}

  /** How Redis answers a client that wants to load an entry. */
  sealed interface Answer {}

  record Found(CacheEntry entry) implements Answer {}

  record Granted(Flight.Claim claim) implements Answer {}

  record Busy(String loadId) implements Answer {}

  final Terms terms;
  final Key root;

  private final Backend backend;
  private final String kind;
  private final String name;
  private final Generation generation;

  CacheEntries(Backend backend, String kind, String name, Terms terms) {
    this.backend = backend;
    this.kind = kind;
    this.name = name;
    this.terms = terms;
    Key root = backend.key(kind, name);
    this.root = root;
    this.generation =
        backend.shared(List.of(Generation.class, root), () -> new Generation(backend, root));
  }

  Key key(String key) {
    return backend.key(kind, name, Limits.name(key, "key"));
  }

  List<Optional<CacheEntry>> read(Collection<Key> keys, Duration limit) {
    List<Call> reads = new ArrayList<>(keys.size());
    for (Key key : keys) {
      reads.add(Call.command(Effect.READ, "GET").key(key).toleratingEviction().within(limit));
    }
    Generation.Reading reading = generation.readWith(reads, limit);
    return Lists.transform(reading.replies(), reply -> CacheEntry.in(reply, reading.generation()));
  }

  /** An entry that cannot be decoded counts as missing. */
  List<Answer> claim(List<Key> keys, Map<Key, CacheEntry> undecodable) {
    long current = generation.forWriting(terms.patience());
    List<String> ids = Stream.generate(backend::newId).limit(keys.size()).toList();
    List<Call> calls = new ArrayList<>();
    for (Key key : keys) {
      CacheEntry unwanted = undecodable.get(key);
      calls.add(
          CLAIM
              .call(key)
              .arg(current)
              .arg(ids.get(calls.size()))
              .arg(Flights.leaseMillis(terms.loadTimeout()))
              .arg(unwanted == null ? new byte[0] : unwanted.bytes())
              .toleratingEviction()
              .within(terms.patience()));
    }
    List<Answer> answers = new ArrayList<>();
    for (Reply reply : backend.runAll(calls)) {
      Reply detail = reply.get(1);
      answers.add(
          switch (reply.get(0).asText()) {
            case "found" -> new Found(new CacheEntry(detail.asBytes()));
            case "busy" -> new Busy(detail.asText());
            default ->
                new Granted(new Flight.Claim(ids.get(answers.size()), detail.asText(), current));
          });
    }
    return answers;
  }

  /** The call that gives up a claim, and stores its load's result if there is one to keep. */
  Call finish(Key key, Flight.Claim claim, Optional<CacheEntry> result) {
    long lifetime = result.map(this::lifetimeOf).orElse(0L);
    return FINISH
        .call(key)
        .arg(claim.id())
        .arg(claim.fence())
        .arg(lifetime == 0 ? new byte[0] : result.orElseThrow().bytes())
        .arg(lifetime)
        .toleratingEviction()
        .within(terms.patience());
  }

  /** A plain command wakes nobody, so another client that waits finds the entry at its recheck. */
  void putAll(Map<Key, Optional<byte[]>> values) {
    long current = generation.forWriting(backend.timeLimit());
    List<Call> calls = new ArrayList<>();
    values.forEach(
        (key, value) -> {
          CacheEntry entry = CacheEntry.of(current, value);
          Call set = Call.command(Effect.WRITE, "SET").key(key).arg(entry.bytes());
          calls.add(set.arg("PX").arg(lifetimeOf(entry)).toleratingEviction());
        });
    backend.runAll(calls);
  }

  Optional<CacheEntry> putIfAbsent(Key key, byte[] value) {
    long current = generation.forWriting(backend.timeLimit());
    CacheEntry entry = CacheEntry.of(current, Optional.of(value));
    Call call = PUT_IF_ABSENT.call(key).arg(entry.bytes()).arg(lifetimeOf(entry)).arg(current);
    return CacheEntry.in(backend.run(call.toleratingEviction()), current);
  }

  /**
   * The script wakes those who wait, and gives a replica something to confirm if the entry is gone.
   * A bulk call with no replica to wait for saves its cost, and leaves waiters to their recheck.
   */
  void invalidate(List<Key> keys) {
    List<Call> calls = new ArrayList<>();
    for (Key key : keys) {
      Call call =
          keys.size() == 1 || backend.needsConfirmation(key)
              ? INVALIDATE.call(key)
              : Call.command(Effect.CONFIRMED, "UNLINK").key(key);
      calls.add(call.toleratingEviction());
    }
    backend.runAll(calls);
  }

  void clear() {
    generation.raise();
  }

  /** Jitter only shortens, so that the lifetime stays a bound on staleness. */
  private long lifetimeOf(CacheEntry entry) {
    long longest = entry.isAbsence() ? terms.absenceLifetime() : terms.lifetime();
    return longest
        - (long) ((double) longest * terms.jitter() * ThreadLocalRandom.current().nextDouble());
  }

  private static Script script(String name, Effect effect) {
    return Script.load(CacheEntries.class, "cache/" + name, effect);
  }
}
