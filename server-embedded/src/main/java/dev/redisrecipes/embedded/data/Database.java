package dev.redisrecipes.embedded.data;

import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One numbered keyspace, with the times at which its keys expire. */
public final class Database {
  /** The expiry of a key that has none. */
  public static final long NEVER = -1;

  /** The server, as a database sees it. */
  public interface Host {
    Thresholds thresholds();

    void changed(int database, String key);

    /** A keyspace event, with the letter that {@code notify-keyspace-events} has for its class. */
    void announce(int database, char eventClass, String event, String key);

    void expiresAt(long millis);
  }

  private record Expiry(long at, String key) implements Comparable<Expiry> {
    @Override
    public int compareTo(Expiry other) {
      return at != other.at ? Long.compare(at, other.at) : key.compareTo(other.key);
    }
  }

  private final int number;
  private final Clock clock;
  private final Host host;
  private Dict<Value> values = new Dict<>();
  private Map<String, Expiry> expiries = new HashMap<>();
  private NavigableSet<Expiry> soonestFirst = new TreeSet<>();

  public Database(int number, Clock clock, Host host) {
    this.number = number;
    this.clock = clock;
    this.host = host;
  }

  /** For reading only, and without counting as a use. */
  public Dict<Value> values() {
    return values;
  }

  public boolean contains(String key) {
    return values.get(key) != null;
  }

  public <V extends Value> @Nullable V find(String key, Class<V> type) {
    Value value = values.use(key, clock.millis());
    if (value != null && !type.isInstance(value)) {
      throw CommandError.wrongType();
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

  public StreamValue stream(String key) {
    return open(key, StreamValue.class, StreamValue::new);
  }

  /** Records a change to a value. The key keeps its expiry, and goes if nothing is left in it. */
  public void save(String key, Value value, String event) {
    if (!value.isDrained()) {
      put(key, value);
    } else if (!contains(key)) {
      return;
    }
    announce(key, value, event);
    if (value.isDrained()) {
      delete(key);
    }
  }

  /** Stores a value in place of whatever the key held, with no expiry. */
  public void replace(String key, Value value, String event) {
    forgetExpiry(key);
    if (value.isDrained()) {
      delete(key);
    } else {
      save(key, value, event);
    }
  }

  /** Stores a value that comes from another key, with its expiry. */
  public void adopt(String key, Value value, long expiry) {
    remove(key);
    put(key, value);
    if (expiry != NEVER) {
      setExpiry(key, expiry);
    }
  }

  public void announce(String key, Value value, String event) {
    char eventClass =
        value instanceof StringValue
            ? '$'
            : value instanceof StreamValue ? 't' : value.type().charAt(0);
    host.announce(number, eventClass, event, key);
  }

  /** Announces an event that any type of key can have. */
  public void announce(String key, String event) {
    host.announce(number, 'g', event, key);
  }

  public boolean delete(String key) {
    boolean existed = remove(key);
    if (existed) {
      announce(key, "del");
    }
    return existed;
  }

  /** Deletes without an event. */
  public boolean remove(String key) {
    if (values.remove(key) == null) {
      return false;
    }
    forgetExpiry(key);
    host.changed(number, key);
    return true;
  }

  public void clear() {
    swapWith(new Database(number, clock, host));
  }

  public void swapWith(Database other) {
    Dict<Value> myValues = values;
    Map<String, Expiry> myExpiries = expiries;
    NavigableSet<Expiry> myOrder = soonestFirst;
    values = other.values;
    expiries = other.expiries;
    soonestFirst = other.soonestFirst;
    other.values = myValues;
    other.expiries = myExpiries;
    other.soonestFirst = myOrder;
  }

  public long expiry(String key) {
    Expiry expiry = expiries.get(key);
    return expiry == null ? NEVER : expiry.at();
  }

  /** Gives a key that exists its expiry; one that has come deletes the key. */
  public void expireAt(String key, long millis) {
    if (millis <= clock.millis()) {
      delete(key);
    } else {
      setExpiry(key, millis);
      announce(key, "expire");
    }
  }

  /** As {@link #expireAt} for a key that was just set, which expires rather than is deleted. */
  public void startLifetime(String key, long millis) {
    setExpiry(key, millis);
    announce(key, "expire");
    if (millis <= clock.millis()) {
      expireDue();
    }
  }

  public boolean persist(String key) {
    boolean had = forgetExpiry(key);
    if (had) {
      host.changed(number, key);
      announce(key, "persist");
    }
    return had;
  }

  public int expiringKeys() {
    return expiries.size();
  }

  /** Removes what has expired, and returns when the next key will. */
  public long expireDue() {
    while (!soonestFirst.isEmpty() && soonestFirst.first().at() <= clock.millis()) {
      String key = soonestFirst.first().key();
      remove(key);
      host.announce(number, 'x', "expired", key);
    }
    return soonestFirst.isEmpty() ? Long.MAX_VALUE : soonestFirst.first().at();
  }

  private void put(String key, Value value) {
    value.settleEncoding(host.thresholds());
    if (values.put(key, value, clock.millis())) {
      host.announce(number, 'n', "new", key);
    }
    host.changed(number, key);
  }

  private void setExpiry(String key, long millis) {
    forgetExpiry(key);
    Expiry expiry = new Expiry(millis, key);
    expiries.put(key, expiry);
    soonestFirst.add(expiry);
    host.expiresAt(millis);
    host.changed(number, key);
  }

  private boolean forgetExpiry(String key) {
    Expiry expiry = expiries.isEmpty() ? null : expiries.remove(key);
    return expiry != null && soonestFirst.remove(expiry);
  }
}
