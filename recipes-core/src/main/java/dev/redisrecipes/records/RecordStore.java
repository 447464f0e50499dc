package dev.redisrecipes.records;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Java records or beans by id, each kept as a hash with a field for each of its own.
 *
 * <ul>
 *   <li><b>Atomic.</b> A write changes the record, its version, the listing and the unique fields'
 *       index in one script, so they never disagree.
 *   <li><b>Failures.</b> Every write is vital: retried after a lost reply, applied once, and
 *       confirmed by a replica.
 *   <li><b>Slots.</b> A store with a unique field lives in one slot. Any other spreads over 16.
 *   <li><b>Expiry.</b> Only a record that was given a lifetime has a TTL. Its unique values are
 *       free once it has gone.
 *   <li><b>Not checked.</b> A write of single fields checks their types, but runs no constructor.
 * </ul>
 *
 * <pre>{@code
 * RecordStore<User> users = RecordStore.builder(recipes, "users", User.class).unique("login").build();
 * users.put("7", new User("Ada", 0));
 * users.increment("7", "visits", 1);
 * Optional<Stored<User>> ada = users.findBy("login", "ADA");
 * }</pre>
 */
public final class RecordStore<T> {

  private final Shape<T> shape;
  private final UniqueFields unique;
  private final Rows rows;
  private final long lifetimeMillis;
  private final Duration timeLimit;

  private RecordStore(Builder<T> builder) {
    this.shape = builder.shape;
    this.unique = new UniqueFields(builder.exactByField);
    this.rows = new Rows(builder.backend, builder.kind, builder.name, unique);
    this.lifetimeMillis = builder.lifetimeMillis;
    this.timeLimit = builder.backend.timeLimit();
  }

  /**
   * The store of this name, with no unique field and no expiry. Fields are written as by {@link
   * Codec#json}.
   */
  public static <T> RecordStore<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  /** With a codec that writes a JSON object. Names and types of single fields then go unchecked. */
  public static <T> RecordStore<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return new Builder<>(recipes.backend(), name, new Shape<>(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(recipes.backend(), name, new Shape<>(codec));
  }

  /**
   * Stores a record in place of any with this id, and returns its version.
   *
   * @throws ValueTakenException as every write does, if another record has a unique field's value
   */
  @CanIgnoreReturnValue
  public long put(String id, T record) {
    return rows.write(whole(id, "any", record, true)).orElseThrow();
  }

  /** Stores a record unless its id is in use, and returns whether it did. */
  @CanIgnoreReturnValue
  public boolean putIfAbsent(String id, T record) {
    return rows.write(whole(id, "absent", record, true)).isPresent();
  }

  /**
   * Puts each record by itself, in any order.
   *
   * @throws ValueTakenException for the first record that was refused, once all the others are
   *     written
   */
  public void putAll(Map<String, ? extends T> records) {
    rows.writeAll(
        records.entrySet().stream()
            .map(each -> whole(each.getKey(), "any", each.getValue(), true))
            .toList());
  }

  /**
   * Stores a record if the stored one is still at this version, and returns whether it did. Fields
   * that only another version of the class has are kept.
   */
  public boolean replace(String id, long version, T record) {
    return rows.write(whole(id, Long.toString(version), record, !shape.isDeclared())).isPresent();
  }

  /**
   * Reads, changes and {@linkplain #replace replaces} a record, again if another write came
   * between. Returns what it stored, or empty if there is no such record.
   *
   * @throws UnavailableException if other writes kept coming between for the whole time limit
   */
  @CanIgnoreReturnValue
  public Optional<T> update(String id, UnaryOperator<T> change) {
    long deadline = System.nanoTime() + timeLimit.toNanos();
    for (int attempt = 0; ; attempt++) {
      Optional<Stored<T>> current = read(id, Effect.FRESH_READ);
      if (current.isEmpty()) {
        return Optional.empty();
      }
      T changed = change.apply(current.get().value());
      if (replace(id, current.get().version(), changed)) {
        return Optional.of(changed);
      }
      if (System.nanoTime() - deadline > 0) {
        throw new UnavailableException(
            "Other writers kept changing " + rows.describe(id) + ". Try setField or increment.",
            null);
      }
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(250_000L << Math.min(attempt, 7)));
    }
  }

  public Optional<T> get(String id) {
    return getStored(id).map(Stored::value);
  }

  /** The record with its version. */
  public Optional<Stored<T>> getStored(String id) {
    return read(id, Effect.READ);
  }

  /** The records that exist, in the order of their ids here. */
  public Map<String, T> getAll(Collection<String> ids) {
    Map<String, T> found = new LinkedHashMap<>();
    readAll(List.copyOf(ids)).forEach(stored -> found.put(stored.id(), stored.value()));
    return found;
  }

  public boolean contains(String id) {
    return !rows.readField(id, Rows.VERSION).isNil();
  }

  /** The record that has this value in a unique field. */
  public Optional<Stored<T>> findBy(String field, Object value) {
    requireNonNull(value, "The value is null");
    String claim =
        value instanceof String text
            ? unique.claim(field, text)
            : unique.claimOfJson(field, shape.encode(field, value));
    // If the owner has lost the value since the first read, there was a moment when nobody had it.
    return rows.ownerOf(claim)
        .flatMap(
            id -> {
              Map<String, String> fields = rows.read(List.of(id), Effect.READ).get(0);
              return claim.equals(unique.claimOfJson(field, fields.getOrDefault(field, "null")))
                  ? stored(id, fields)
                  : Optional.empty();
            });
  }

  /** One field. It is empty if the record is absent or the field null. */
  public <V> Optional<V> getField(String id, String field, Class<V> type) {
    return getField(id, field, shape.codecOf(field, type));
  }

  /** One field, by a codec that reads its JSON. */
  public <V> Optional<V> getField(String id, String field, Codec<V> codec) {
    Reply json = rows.readField(id, shape.checkName(field));
    return json.isNil() || json.asText().equals("null")
        ? Optional.empty()
        : Optional.of(
            Payloads.decode(codec, json.asBytes(), () -> field + " of " + rows.describe(id)));
  }

  /** Changes one field, and returns false if there is no such record. */
  @CanIgnoreReturnValue
  public boolean setField(String id, String field, @Nullable Object value) {
    return setFields(id, Collections.singletonMap(field, value));
  }

  /** Changes several fields at once, and returns false if there is no such record. */
  @CanIgnoreReturnValue
  public boolean setFields(String id, Map<String, ? extends @Nullable Object> values) {
    return rows.write(
            new Rows.Change(id, "present", shape.encode(values), false, false, lifetimeMillis))
        .isPresent();
  }

  /**
   * Adds to a whole-number field, in which null counts as 0. Returns the sum, or empty if there is
   * no such record.
   *
   * @throws RefusedException if the sum would not fit the field
   */
  @CanIgnoreReturnValue
  public OptionalLong increment(String id, String field, long amount) {
    checkArgument(
        !unique.names().contains(field),
        "The field %s is unique, so it cannot be incremented",
        field);
    return rows.increment(id, shape.checkName(field), amount, shape.largest(field), lifetimeMillis);
  }

  /**
   * Lets one record expire this long from now, and returns false if there is none. It counts as a
   * write.
   */
  @CanIgnoreReturnValue
  public boolean expire(String id, Duration lifetime) {
    return rows.write(
            new Rows.Change(id, "present", Map.of(), false, false, Lifetimes.millis(lifetime)))
        .isPresent();
  }

  /** Removes a record and frees its unique values. Returns whether there was one. */
  @CanIgnoreReturnValue
  public boolean remove(String id) {
    return rows.remove(id);
  }

  /** The first 1 to 1,000 records, in the order of their ids' UTF-8 bytes. */
  public Page<Stored<T>> list(int limit) {
    return listAfter(limit, "");
  }

  /** The page at a cursor. No record that stays is skipped or repeated. */
  public Page<Stored<T>> list(int limit, String cursor) {
    return listAfter(limit, new String(Cursors.decode(rows.listName(), cursor, 1), UTF_8));
  }

  private Page<Stored<T>> listAfter(int limit, String last) {
    Cursors.pageSize(limit);
    List<Stored<T>> items = new ArrayList<>();
    while (items.size() < limit) {
      int wanted = limit - items.size();
      List<String> ids = rows.idsAfter(last, wanted + 1);
      items.addAll(readAll(ids.subList(0, Math.min(wanted, ids.size()))));
      if (ids.size() <= wanted) {
        return new Page<>(items, Optional.empty());
      }
      last = ids.get(wanted - 1);
    }
    return new Page<>(items, Optional.of(Cursors.encode(rows.listName(), last.getBytes(UTF_8))));
  }

  private Rows.Change whole(String id, String condition, T record, boolean dropsOthers) {
    return new Rows.Change(id, condition, shape.split(record), true, dropsOthers, lifetimeMillis);
  }

  private Optional<Stored<T>> read(String id, Effect effect) {
    return stored(id, rows.read(Collections.singletonList(id), effect).get(0));
  }

  private List<Stored<T>> readAll(List<String> ids) {
    List<Map<String, String>> all = rows.read(ids, Effect.READ);
    return IntStream.range(0, ids.size())
        .mapToObj(i -> stored(ids.get(i), all.get(i)))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Stored<T>> stored(String id, Map<String, String> fields) {
    return Optional.ofNullable(fields.remove(Rows.VERSION))
        .map(
            version ->
                new Stored<>(
                    id,
                    Long.parseLong(version),
                    () -> shape.join(fields, () -> rows.describe(id))));
  }

  /**
   * A store's settings. The unique fields are stored with it, and every handle must name the same.
   */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Shape<T> shape;
    private final Map<String, Boolean> exactByField = new HashMap<>();
    private long lifetimeMillis = Lifetimes.UNCHANGED;
    private String kind = "record";

    private Builder(Backend backend, String name, Shape<T> shape) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
      this.shape = shape;
    }

    /**
     * No two records may have the same value here, whatever its letter case, Unicode form,
     * invisible characters or stray spaces. Any number may have null.
     */
    public Builder<T> unique(String field) {
      return addUnique(field, false);
    }

    /** As {@link #unique}, but only equal values clash, as suits tokens and codes. */
    public Builder<T> uniqueExactly(String field) {
      return addUnique(field, true);
    }

    /** Each record expires this long after its last write. By default none does. */
    public Builder<T> expireAfter(Duration lifetime) {
      lifetimeMillis = Lifetimes.millis(lifetime);
      return this;
    }

    /**
     * For a recipe that keeps records: its keys take the recipe's kind, apart from every user's
     * store.
     */
    public Builder<T> partOf(String kind) {
      this.kind = kind;
      return this;
    }

    public RecordStore<T> build() {
      return new RecordStore<>(this);
    }

    private Builder<T> addUnique(String field, boolean exact) {
      checkArgument(
          exactByField.putIfAbsent(shape.checkName(field), exact) == null,
          "The field %s is unique already",
          field);
      Limits.between(exactByField.size(), 1, 32, "count of unique fields");
      return this;
    }
  }
}
