package dev.redisrecipes.records;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * A short list for each owner, most recent first and without duplicates: recent contacts, viewed
 * products.
 *
 * <ul>
 *   <li><b>Atomic.</b> An add moves its item to the front, trims the list and sets its expiry in
 *       one script.
 *   <li><b>Failures.</b> {@link #clear} is vital: retried, applied once, and confirmed by a
 *       replica. Other writes are sent once, so a lost reply ends in {@link
 *       OutcomeUnknownException}.
 *   <li><b>Slots.</b> Each owner is one key, in a slot of its own.
 *   <li><b>Text.</b> Items are stored and compared exactly. Only the prefix filter ignores case and
 *       accents.
 * </ul>
 */
public final class RecentItems {
  private static final Script ADD = Script.load(RecentItems.class, "add-recent", Effect.WRITE);
  private static final Script CLEAR = Script.load(RecentItems.class, "clear-recent", Effect.ONCE);

  private final Backend backend;
  private final String name;
  private final int capacity;
  private final long lifetimeMillis;

  private RecentItems(Builder builder) {
    this.backend = builder.backend;
    this.name = builder.name;
    this.capacity = builder.capacity;
    this.lifetimeMillis = builder.lifetimeMillis;
  }

  /** The lists of this name, with up to 100 items each and no expiry. */
  public static RecentItems of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Puts an item first. The oldest goes if the list is full. */
  public void add(String owner, String item) {
    push(owner, Collections.singletonList(item), lifetimeMillis);
  }

  /** Adds an item, and lets the whole list expire this long from now, as when its login does. */
  public void add(String owner, String item, Duration lifetime) {
    push(owner, Collections.singletonList(item), Lifetimes.millis(lifetime));
  }

  /** Adds items in one step and in their order, so that the last comes first. */
  public void addAll(String owner, List<String> items) {
    push(owner, items, lifetimeMillis);
  }

  /** An owner's items, most recent first. */
  public List<String> get(String owner) {
    return get(owner, capacity);
  }

  /** The most recent few. */
  public List<String> get(String owner, int limit) {
    Limits.between(limit, 1, Integer.MAX_VALUE, "limit");
    Call range =
        Call.command(Effect.READ, "LRANGE")
            .key(key(owner))
            .arg(0)
            .arg(Math.min(limit, capacity) - 1);
    return backend.run(range).items().stream().map(Reply::asText).toList();
  }

  /**
   * The items that start with a prefix, whatever the letter case, accents or Unicode form; most
   * recent first.
   */
  public List<String> startingWith(String owner, String prefix) {
    String wanted = Folding.forPrefix(requireNonNull(prefix, "The prefix is null"));
    return get(owner).stream().filter(item -> Folding.forPrefix(item).startsWith(wanted)).toList();
  }

  /** Returns whether the item was there. */
  @CanIgnoreReturnValue
  public boolean remove(String owner, String item) {
    return backend
            .run(
                Call.command(Effect.WRITE, "LREM")
                    .key(key(owner))
                    .arg(1)
                    .arg(Limits.name(item, "item")))
            .asLong()
        > 0;
  }

  /** Lets an owner's list expire this long from now, and returns false if there is none. */
  @CanIgnoreReturnValue
  public boolean expire(String owner, Duration lifetime) {
    return backend
            .run(
                Call.command(Effect.WRITE, "PEXPIRE")
                    .key(key(owner))
                    .arg(Lifetimes.millis(lifetime)))
            .asLong()
        > 0;
  }

  /** Removes an owner's list. */
  public void clear(String owner) {
    backend.run(CLEAR.call(key(owner)));
  }

  private void push(String owner, List<String> items, long lifetime) {
    Call call = ADD.call(key(owner)).arg(capacity).arg(lifetime);
    items.forEach(item -> Limits.name(item, "item"));
    List<String> newestFirst = Lists.reverse(items).stream().distinct().limit(capacity).toList();
    if (!newestFirst.isEmpty()) {
      Lists.reverse(newestFirst).forEach(call::arg);
      backend.run(call);
    }
  }

  private Key key(String owner) {
    return backend.key("recent", name, Limits.name(owner, "owner"));
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private int capacity = 100;
    private long lifetimeMillis = Lifetimes.UNCHANGED;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** How many items a list keeps: 1 to 1,000, and 100 by default. */
    public Builder capacity(int capacity) {
      this.capacity = (int) Limits.between(capacity, 1, 1000, "capacity");
      return this;
    }

    /**
     * Each list expires this long after its last add. By default an add leaves the expiry as it is.
     */
    public Builder expireAfter(Duration lifetime) {
      lifetimeMillis = Lifetimes.millis(lifetime);
      return this;
    }

    public RecentItems build() {
      return new RecentItems(this);
    }
  }
}
