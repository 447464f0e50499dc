package dev.redisrecipes.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.StoredSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A store's keys and scripts. It knows records only as the JSON text of their fields. */
final class Rows {
  static final String VERSION = "#version";

  private static final int PARTITIONS = 16;
  private static final Script WRITE = Script.load(Rows.class, "write", Effect.ONCE);
  private static final Script INCREMENT = Script.load(Rows.class, "increment", Effect.ONCE);
  private static final Script REMOVE = Script.load(Rows.class, "remove", Effect.ONCE);
  private static final Script FORGET = Script.load(Rows.class, "forget", Effect.REPEATABLE);
  private static final Script PURGE = Script.load(Rows.class, "purge", Effect.REPEATABLE);
  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(id -> id.getBytes(UTF_8), Arrays::compareUnsigned);

  /**
   * One write.
   *
   * @param condition {@code any}, {@code absent}, {@code present} or a version
   * @param whole whether a unique field that is not given has no value
   * @param dropsOthers whether stored fields that are not given go
   */
  record Change(
      String id,
      String condition,
      Map<String, String> fields,
      boolean whole,
      boolean dropsOthers,
      long lifetimeMillis) {}

  private record Partition(Key records, Key expiries, Key ids, Key claims) {}

  private final Backend backend;
  private final String name;
  private final UniqueFields unique;
  private final StoredSettings settings;
  private final List<Partition> partitions = new ArrayList<>();

  Rows(Backend backend, String kind, String name, UniqueFields unique) {
    this.backend = backend;
    this.name = name;
    this.unique = unique;
    int count = unique.names().isEmpty() ? PARTITIONS : 1;
    this.settings =
        StoredSettings.of(
            backend,
            backend.key(kind + "-settings", name),
            Map.of("partitions", count, "unique", unique.describe()));
    for (int i = 0; i < count; i++) {
      Key index = backend.key(kind + "-index", name, Integer.toString(i));
      partitions.add(
          new Partition(
              backend.key(kind, name, Integer.toString(i)),
              index,
              index.part("ids"),
              index.part("unique")));
    }
    backend.sweeper().register(kind + "-index", key -> purge(backend, key));
  }

  /** The new version, or empty if the condition did not hold. */
  OptionalLong write(Change change) {
    Call call = callFor(change);
    settings.beforeWrite();
    return finish(change, backend.run(call));
  }

  /** Writes all that it can, and then throws the first conflict. */
  void writeAll(List<Change> changes) {
    List<Call> calls = changes.stream().map(this::callFor).toList();
    settings.beforeWrite();
    List<Reply> replies = backend.runAll(calls);
    ValueTakenException first = null;
    for (int i = 0; i < changes.size(); i++) {
      try {
        var unused = finish(changes.get(i), replies.get(i));
      } catch (ValueTakenException e) {
        first = requireNonNullElse(first, e);
      } catch (UnavailableException e) {
        throw Progress.failure(true, e);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  OptionalLong increment(String id, String field, long amount, long largest, long lifetimeMillis) {
    Call call = call(INCREMENT, id).arg(lifetimeMillis).arg(field).arg(amount).arg(largest);
    settings.beforeWrite();
    Reply reply = backend.run(call);
    return switch (reply.get(0).asText()) {
      case "done" -> OptionalLong.of(reply.get(1).asLong());
      case "absent" -> OptionalLong.empty();
      default ->
          throw new RefusedException(
              "Cannot add "
                  + amount
                  + " to "
                  + field
                  + " of "
                  + describe(id)
                  + ": it is no whole number, or would overflow.");
    };
  }

  boolean remove(String id) {
    Call call = call(REMOVE, id);
    settings.beforeRead();
    return backend.run(call).asLong() == 1;
  }

  /** Each record's fields with its {@link #VERSION}, or no fields if it is absent. */
  List<Map<String, String>> read(List<String> ids, Effect effect) {
    List<Call> calls =
        ids.stream().map(id -> Call.command(effect, "HGETALL").key(recordKey(id))).toList();
    settings.beforeRead();
    return backend.runAll(calls).stream().map(Rows::fieldsOf).toList();
  }

  Reply readField(String id, String field) {
    Call call = Call.command(Effect.READ, "HGET").key(recordKey(id)).arg(field);
    settings.beforeRead();
    return backend.run(call);
  }

  Optional<String> ownerOf(String claim) {
    settings.beforeRead();
    Reply owner =
        backend.run(Call.command(Effect.READ, "HGET").key(partitions.get(0).claims()).arg(claim));
    return owner.isNil() ? Optional.empty() : Optional.of(owner.asText());
  }

  /** The first ids after one, in the order of their bytes. Some may have expired. */
  List<String> idsAfter(String id, int most) {
    settings.beforeRead();
    List<Call> calls =
        partitions.stream()
            .map(
                partition ->
                    Call.command(Effect.READ, "ZRANGEBYLEX")
                        .key(partition.ids())
                        .arg("(" + id)
                        .arg("+")
                        .arg("LIMIT")
                        .arg(0)
                        .arg(most))
            .toList();
    return backend.runAll(calls).stream()
        .flatMap(ids -> ids.items().stream())
        .map(Reply::asText)
        .sorted(BY_BYTES)
        .limit(most)
        .toList();
  }

  String describe(String id) {
    return "record " + id + " of " + name;
  }

  private OptionalLong finish(Change change, Reply first) {
    Reply reply = first;
    while (reply.get(0).asText().equals("taken")) {
      // The owner may have expired or been evicted, which only a script that declares it can see.
      String owner = reply.get(2).asText();
      if (backend.run(call(FORGET, owner)).asLong() == 0) {
        throw new ValueTakenException(
            name, unique.names().get((int) reply.get(1).asLong() - 1), owner);
      }
      reply = backend.run(callFor(change));
    }
    return reply.get(0).asText().equals("done")
        ? OptionalLong.of(reply.get(1).asLong())
        : OptionalLong.empty();
  }

  private Call callFor(Change change) {
    Call call =
        call(WRITE, change.id())
            .arg(change.lifetimeMillis())
            .arg(change.condition())
            .arg(change.dropsOthers())
            .arg(unique.names().size());
    for (String field : unique.names()) {
      String json = change.fields().get(field);
      call.arg(json != null ? unique.claimOfJson(field, json) : change.whole() ? "" : "keep");
    }
    change.fields().forEach((field, json) -> call.arg(field).arg(json));
    return call;
  }

  private Call call(Script script, String id) {
    Partition partition = partitionOf(id);
    return script
        .call(
            partition.expiries(), partition.ids(), partition.claims(), partition.records().part(id))
        .arg(id);
  }

  /** What tells this store's cursors from another's. */
  String listName() {
    return partitions.get(0).ids().toString();
  }

  private Key recordKey(String id) {
    return partitionOf(id).records().part(id);
  }

  private Partition partitionOf(String id) {
    int hash = Hashing.murmur3_32_fixed().hashString(Limits.name(id, "id"), UTF_8).asInt();
    return partitions.get(Math.floorMod(hash, partitions.size()));
  }

  private static Map<String, String> fieldsOf(Reply hash) {
    Map<String, String> fields = new HashMap<>();
    List<Reply> flat = hash.flatItems();
    for (int i = 0; i < flat.size(); i += 2) {
      fields.put(flat.get(i).asText(), flat.get(i + 1).asText());
    }
    return fields;
  }

  private static void purge(Backend backend, Key key) {
    boolean more = key.toString().endsWith("}");
    while (more) {
      more = backend.run(PURGE.call(key, key.part("ids"), key.part("unique"))).asLong() > 0;
    }
  }
}
