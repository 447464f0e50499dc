package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cart of items and quantities for each user, and for each guest's login.
 *
 * <ul>
 *   <li><b>Atomic.</b> Each change is one script, so changes from several tabs all count.
 *   <li><b>Lifetime.</b> A user's cart expires some time after its last change. A guest's is part
 *       of its login: it survives the token's rotation, and ends with the login.
 *   <li><b>Merged once.</b> {@link #merge} empties the guest's cart and notes its lines in one
 *       step. If the caller then dies, any instance that has a handle of the {@link SessionStore}
 *       adds them.
 *   <li><b>Failures.</b> Merging and clearing are vital: retried, applied once, and confirmed by a
 *       replica. Other changes are sent once, so a lost reply ends in {@link
 *       OutcomeUnknownException}.
 *   <li><b>Slots.</b> Each user's cart is one key, in a slot of its own.
 *   <li><b>A full Redis</b> lets carts shrink but not grow, and under a {@code volatile-*} policy
 *       may evict one.
 * </ul>
 */
public final class ShoppingCart {
  private static final Script CHANGE = script("change", Effect.WRITE);
  private static final Script CLEAR = script("clear", Effect.ONCE);
  private static final Script TAKE = script("take", Effect.ONCE);
  private static final Script MERGE = script("merge", Effect.CONFIRMED);
  private static final int MOST_LINES = 1000;
  private static final int MOST_BYTES = 256 << 10;
  private static final long MOST_UNITS = 1_000_000_000;
  private static final String TOO_LARGE =
      "A cart has at most 1,000 different items, of 256 KiB in all";
  private static final String TOO_MANY_UNITS = "A cart has at most a billion of an item";

  private final Backend backend;
  private final String name;
  private final long lifetimeMillis;

  private ShoppingCart(Builder builder) {
    this.backend = builder.backend;
    this.name = builder.name;
    this.lifetimeMillis = builder.lifetimeMillis;
  }

  /** The carts of this name. A user's expires 30 days after its last change. */
  public static ShoppingCart of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** A user's cart. */
  public Cart ofUser(String user) {
    Key key = keyOf(backend, name, user);
    return new Cart(() -> key, "lines", null);
  }

  /** The cart of a login's user, or the login's own if it is a guest's. */
  public Cart ofLogin(SessionStore sessions, Login login) {
    return login.user().map(this::ofUser).orElseGet(() -> ofGuest(sessions, login));
  }

  /**
   * Moves a guest's cart into a user's, adding up the quantities of items that are in both. Call it
   * before the guest's login is ended.
   *
   * @return false if there was nothing to move, as on a second call
   * @throws IllegalArgumentException if the two together are too large for a cart; nothing is moved
   */
  @CanIgnoreReturnValue
  public boolean merge(SessionStore sessions, Login guest, String user) {
    Key login = sessions.keyOf(guest.id());
    Key partition = sessions.index.partitionOf(guest.id());
    checkRoom(List.of(ofUser(user).read(), ofGuest(sessions, guest).read()));
    Reply taken =
        backend.run(
            TAKE.call(login, Outbox.keyIn(partition))
                .arg(guestField())
                .arg(name)
                .arg(user)
                .arg(lifetimeMillis)
                .arg(backend.newId()));
    if (taken.asBytes().length == 0) {
      return false;
    }
    sessions.outbox.finish(partition, taken);
    return true;
  }

  /** A step is the carts' name, the user, and then the arguments of {@code carts/merge.lua}. */
  static List<String> finishMerge(Backend backend, List<String> step) {
    Call call = MERGE.call(keyOf(backend, step.get(0), step.get(1)));
    step.subList(2, step.size()).forEach(call::arg);
    backend.run(call);
    return List.of();
  }

  /** The carts are in different slots, so changes that race with a merge can pass the limits. */
  private void checkRoom(List<Call> reads) {
    Map<String, Long> together = new HashMap<>();
    for (Reply lines : backend.runAll(reads)) {
      Texts.unpackPairs(lines, Long::valueOf)
          .forEach((item, quantity) -> together.merge(item, quantity, Long::sum));
    }
    int bytes = together.keySet().stream().mapToInt(Utf8::encodedLength).sum();
    checkArgument(together.size() <= MOST_LINES && bytes <= MOST_BYTES, TOO_LARGE);
    checkArgument(
        together.values().stream().allMatch(units -> units <= MOST_UNITS), TOO_MANY_UNITS);
  }

  private Cart ofGuest(SessionStore sessions, Login guest) {
    return new Cart(() -> sessions.keyOf(guest.id()), guestField(), guest.id());
  }

  private String guestField() {
    return "cart:" + name;
  }

  private static Key keyOf(Backend backend, String name, String user) {
    return backend.key("cart", name, Limits.name(user, "user"));
  }

  private static Script script(String name, Effect effect) {
    return Script.load(ShoppingCart.class, "carts/" + name, effect);
  }

  /**
   * One cart, with up to 1,000 different items, of 256 KiB in all, and a billion of each. Once a
   * guest's login has ended, its cart is empty, and any change but {@link #clear} throws {@link
   * LoginEndedException}.
   */
  public final class Cart {
    private final Supplier<Key> key;
    private final String field;
    private final @Nullable String loginId;

    private Cart(Supplier<Key> key, String field, @Nullable String loginId) {
      this.key = key;
      this.field = field;
      this.loginId = loginId;
    }

    /** Sets an item's quantity. Zero removes the item. */
    public void set(String item, long quantity) {
      change(item, Limits.between(quantity, 0, MOST_UNITS, "quantity"), false);
    }

    /** Adds to an item's quantity, and returns that. A negative amount lowers it, down to zero. */
    @CanIgnoreReturnValue
    public long add(String item, long amount) {
      return change(item, Limits.between(amount, -MOST_UNITS, MOST_UNITS, "amount"), true)
          .get(1)
          .asLong();
    }

    /** Returns whether the item was there. */
    @CanIgnoreReturnValue
    public boolean remove(String item) {
      return change(item, 0, false).get(0).asLong() > 0;
    }

    /** Each item's quantity, in the order in which they were added. */
    public Map<String, Long> items() {
      return Texts.unpackPairs(backend.run(read()), Long::valueOf);
    }

    /** The sum of all quantities. */
    public long count() {
      return items().values().stream().mapToLong(Long::longValue).sum();
    }

    public void clear() {
      backend.run(CLEAR.call(key.get()).arg(field));
    }

    private Call read() {
      return Call.command(Effect.READ, "HGET").key(key.get()).arg(field);
    }

    @CanIgnoreReturnValue
    private Reply change(String item, long number, boolean adds) {
      Limits.name(item, "item");
      Call call = CHANGE.call(key.get()).arg(field).arg(loginId == null ? lifetimeMillis : 0);
      Reply reply =
          backend.run(
              call.arg(item).arg(number).arg(adds).arg(MOST_LINES).arg(MOST_BYTES).arg(MOST_UNITS));
      if (reply.isArray()) {
        return reply;
      }
      throw switch (reply.asText()) {
        case "ENDED" -> new LoginEndedException(requireNonNull(loginId));
        case "TOO_LARGE" -> new IllegalArgumentException(TOO_LARGE);
        default -> new IllegalArgumentException(TOO_MANY_UNITS);
      };
    }
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private long lifetimeMillis = Duration.ofDays(30).toMillis();

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** A user's cart expires this long after its last change; 30 days by default. */
    public Builder lifetime(Duration lifetime) {
      lifetimeMillis = Lifetimes.millis(lifetime, "lifetime");
      return this;
    }

    public ShoppingCart build() {
      return new ShoppingCart(this);
    }
  }
}
