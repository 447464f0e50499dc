package dev.redisrecipes.embedded.data;

import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One numbered keyspace, with the times at which its keys expire. */
public final class Database {
  /** The expiry of a key that has none. */
  public static final long NEVER = -1;

  private record Expiry(long at, String key) {}

  private final Clock clock;
  private final Consumer<String> onChange;
  private final Dict<Value> values = new Dict<>();
  private final Map<String, Expiry> expiries = new HashMap<>();
  private final NavigableSet<Expiry> soonestFirst =
      new TreeSet<>(Comparator.comparingLong(Expiry::at).thenComparing(Expiry::key));

  public Database(Clock clock, Consumer<String> onChange) {
    this.clock = clock;
    this.onChange = onChange;
  }

  /** For reading only. */
  public Dict<Value> values() {
    return values;
  }

  public boolean contains(String key) {
    return values.get(key) != null;
  }

  public <V extends Value> @Nullable V find(String key, Class<V> type) {
    Value value = values.get(key);
    if (value != null && !type.isInstance(value)) {
      throw new CommandError("WRONGTYPE Operation against a key holding the wrong kind of value");
    }
    return type.cast(value);
  }

  /** The key's value, or an empty one that is stored only if it is passed to {@link #save}. */
  public <V extends Value> V open(String key, Class<V> type, Supplier<V> empty) {
    V value = find(key, type);
    return value == null ? empty.get() : value;
  }

  public StringValue string(String key) {
    return open(key, StringValue.class, () -> new StringValue(""));
  }

  public ListValue list(String key) {
    return open(key, ListValue.class, ListValue::new);
  }

  public HashValue hash(String key) {
    return open(key, HashValue.class, HashValue::new);
  }

  public SetValue set(String key) {
    return open(key, SetValue.class, SetValue::new);
  }

  public SortedSetValue sortedSet(String key) {
    return open(key, SortedSetValue.class, SortedSetValue::new);
  }

  /** Records a change to a value. The key keeps its expiry, and goes if nothing is left in it. */
  public void save(String key, Value value) {
    if (value.isDrained()) {
      remove(key);
    } else {
      values.put(key, value);
      onChange.accept(key);
    }
  }

  /** Stores a value in place of whatever the key held, with no expiry. */
  public void replace(String key, Value value) {
    forgetExpiry(key);
    save(key, value);
  }

  public boolean remove(String key) {
    if (values.remove(key) == null) {
      return false;
    }
    forgetExpiry(key);
    onChange.accept(key);
    return true;
  }

  public void clear() {
    values.keys().forEach(this::remove);
  }

  public long expiry(String key) {
    Expiry expiry = expiries.get(key);
    return expiry == null ? NEVER : expiry.at();
  }

  /** Gives a key that exists its expiry; one that has come removes the key. */
  public void expireAt(String key, long millis) {
    if (millis <= clock.millis()) {
      remove(key);
      return;
    }
    forgetExpiry(key);
    Expiry expiry = new Expiry(millis, key);
    expiries.put(key, expiry);
    soonestFirst.add(expiry);
    onChange.accept(key);
  }

  public boolean persist(String key) {
    boolean had = forgetExpiry(key);
    if (had) {
      onChange.accept(key);
    }
    return had;
  }

  public int expiringKeys() {
    return expiries.size();
  }

  /** Removes what has expired, and returns when the next key will. */
  public long expireDue() {
    while (!soonestFirst.isEmpty() && soonestFirst.first().at() <= clock.millis()) {
      remove(soonestFirst.first().key());
    }
    return soonestFirst.isEmpty() ? Long.MAX_VALUE : soonestFirst.first().at();
  }

  private boolean forgetExpiry(String key) {
    Expiry expiry = expiries.remove(key);
    return expiry != null && soonestFirst.remove(expiry);
  }
}
