package dev.redisrecipes.compact;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The table of two-byte codes, and what this client has seen of it. A code changes only if Redis
 * loses writes and gives it out again, so each new code gives the table a new stamp, and what is
 * remembered holds while the stamp does. A write checks the stamp each time, since a wrong code
 * would stay. A read checks it once a second.
 */
final class LocationCodes {
  static final int MOST = 65_535;

  private static final Script ASSIGN =
      Script.load(LocationCodes.class, "assign-codes", Effect.CONFIRMED);
  private static final Codec<Location> JSON = Codec.json(Location.class);
  private static final String STAMP = "#stamp";
  private static final int MOST_A_CALL = 100;
  private static final long TRUST_NANOS = SECONDS.toNanos(1);

  private record Known(
      String stamp, Map<Location, Integer> codes, Map<Integer, Location> locations) {
    Known(String stamp) {
      this(stamp, new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
    }
  }

  private final Backend backend;
  private final Key key;
  private volatile Known known = new Known("");
  private volatile long checkedAt = System.nanoTime();

  LocationCodes(Backend backend, Key key) {
    this.backend = backend;
    this.key = key;
  }

  /** Assigns codes to those that have none. A code is confirmed by a replica before it is used. */
  Map<Location, Integer> codesOf(Collection<Location> locations) {
    return resolve(
        locations,
        check(Effect.FRESH_READ).codes(),
        missing -> {
          Call call = ASSIGN.call(key).arg(backend.newId());
          missing.forEach(location -> call.arg(JSON.encode(location)));
          return call;
        },
        (table, location, code) -> {
          if (code.asLong() == 0) {
            throw new RefusedException(
                key
                    + " has "
                    + MOST
                    + " locations, which is all that two bytes tell apart, so "
                    + location
                    + " cannot be added.");
          }
          return table.codes().computeIfAbsent(location, ignored -> (int) code.asLong());
        });
  }

  Map<Integer, Location> locationsOf(Collection<Integer> codes) {
    return resolve(
        codes,
        current().locations(),
        missing -> {
          Call call = Call.command(Effect.FRESH_READ, "HMGET").key(key).arg(STAMP);
          missing.forEach(code -> call.arg((long) code));
          return call;
        },
        (table, code, json) -> {
          if (json.isNil()) {
            throw new CodecException(
                "Cannot decode the location code " + code + ": it is not in " + key, null);
          }
          return table
              .locations()
              .computeIfAbsent(
                  code,
                  ignored ->
                      Payloads.decode(JSON, json.asBytes(), () -> "code " + code + " of " + key));
        });
  }

  private interface Learner<K, V> {
    V learn(Known table, K asked, Reply answer);
  }

  /** A question's reply is the stamp, and then an answer for each. */
  private <K, V> Map<K, V> resolve(
      Collection<K> wanted,
      Map<K, V> remembered,
      Function<List<K>, Call> question,
      Learner<K, V> learner) {
    Map<K, V> found = new HashMap<>();
    Set<K> missing = new LinkedHashSet<>();
    for (K each : wanted) {
      if (found.computeIfAbsent(each, remembered::get) == null) {
        missing.add(each);
      }
    }
    for (List<K> some : Lists.partition(new ArrayList<>(missing), MOST_A_CALL)) {
      Reply reply = backend.run(question.apply(some));
      Known table = stamped(reply.get(0));
      for (int i = 0; i < some.size(); i++) {
        found.put(some.get(i), learner.learn(table, some.get(i), reply.get(i + 1)));
      }
    }
    return found;
  }

  private Known current() {
    return System.nanoTime() - checkedAt < TRUST_NANOS ? known : check(Effect.READ);
  }

  private Known check(Effect effect) {
    return stamped(backend.run(Call.command(effect, "HGET").key(key).arg(STAMP)));
  }

  private synchronized Known stamped(Reply reply) {
    String stamp = reply.isNil() ? "" : reply.asText();
    if (!known.stamp().equals(stamp)) {
      known = new Known(stamp);
    }
    checkedAt = System.nanoTime();
    return known;
  }
}
