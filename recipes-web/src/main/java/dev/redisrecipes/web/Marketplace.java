package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Users' balances, in whole minor units such as cents, and unique items that they sell each other.
 *
 * <ul>
 *   <li><b>Conserved.</b> A purchase moves the item and its price in one script. Money comes and
 *       goes only by {@link #deposit} and {@link #payOut}, and items by {@link #grant} and {@link
 *       #takeOut}. No balance goes below zero, and an item has one owner.
 *   <li><b>Once.</b> Every write is vital: retried, applied once, and confirmed by a replica. Those
 *       that take an id can also be repeated by the caller, as after an {@link
 *       OutcomeUnknownException}. Each kind of call has ids of its own. A refusal does not use an
 *       id up, and an id that is repeated with other terms is an {@code IllegalArgumentException}.
 *   <li><b>Exact.</b> Amounts are 64-bit integers throughout, and so is the sum of all balances.
 *   <li><b>Slots.</b> A marketplace is two keys in one slot. While that migrates, writes can be
 *       held up until it has moved.
 *   <li><b>A full Redis</b> still pays out, takes out and withdraws, and refuses the rest whole.
 *       Nothing has a TTL, so nothing is evicted.
 * </ul>
 */
public final class Marketplace {
  private static final Script DEPOSIT = script("deposit");
  private static final Script PAY_OUT = script("pay-out");
  private static final Script GRANT = script("grant");
  private static final Script TAKE_OUT = script("take-out");
  private static final Script BUY = script("buy");
  private static final Script SET_PRICE = script("set-price");
  private static final Script DELETE = Script.load(Marketplace.class, "delete", Effect.ONCE);
  private static final int PRICE_DIGITS = 19;
  private static final int SIZE_DIGITS = 4;

  /** How a write ended. All but the first two are refusals, which change nothing. */
  public enum Outcome {
    DONE,
    /** An earlier call did it. */
    ALREADY_DONE,
    INSUFFICIENT_FUNDS,
    ITEM_EXISTS,
    NOT_OWNER,
    NOT_LISTED,
    OWN_LISTING,
    PRICE_CHANGED;

    public boolean isDone() {
      return this == DONE || this == ALREADY_DONE;
    }
  }

  /** An item on sale. */
  public record Listing(String item, String seller, long price) {}

  private final Backend backend;
  private final Key hash;
  private final Key index;
  private final long memoryMillis;

  private Marketplace(Builder builder) {
    this.backend = builder.backend;
    this.hash = backend.key("market", builder.name);
    this.index = hash.part("index");
    this.memoryMillis = builder.memoryMillis;
  }

  /** The marketplace of this name, which remembers ids for 90 days. */
  public static Marketplace of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Adds money to a user's balance. */
  @CanIgnoreReturnValue
  public Outcome deposit(String id, String user, long amount) {
    Call call = callById(DEPOSIT, "deposit", id, user(user), money(amount, "amount"));
    return outcomeOf(call.arg(Long.MAX_VALUE - amount), "deposit", id);
  }

  /** Takes money from a user's balance, or answers {@code INSUFFICIENT_FUNDS}. */
  public Outcome payOut(String id, String user, long amount) {
    return byId(PAY_OUT, "pay-out", id, user(user), money(amount, "amount"));
  }

  /** Gives a user a new item, or answers {@code ITEM_EXISTS}. */
  @CanIgnoreReturnValue
  public Outcome grant(String id, String user, String item) {
    return byId(GRANT, "grant", id, user(user), item(item));
  }

  /**
   * Removes a user's item and any listing of it, as when it is used up, or answers {@code
   * NOT_OWNER}.
   */
  public Outcome takeOut(String id, String user, String item) {
    return byId(TAKE_OUT, "take-out", id, user(user), item(item));
  }

  /** Puts a user's item on sale or changes its price, or answers {@code NOT_OWNER}. */
  @CanIgnoreReturnValue
  public Outcome list(String seller, String item, long price) {
    return setPrice(seller, item, money(price, "price"));
  }

  /** Takes a user's item off sale, or answers {@code NOT_OWNER}, as when it has just been sold. */
  @CanIgnoreReturnValue
  public Outcome withdraw(String seller, String item) {
    return setPrice(seller, item, "");
  }

  /**
   * Buys an item at exactly the price that the buyer saw, or answers {@code NOT_LISTED}, {@code
   * OWN_LISTING}, {@code PRICE_CHANGED} or {@code INSUFFICIENT_FUNDS}.
   */
  public Outcome buy(String id, String buyer, String item, long price) {
    return byId(BUY, "purchase", id, user(buyer), item(item), money(price, "price"));
  }

  public long balance(String user) {
    return field("balance:" + user(user)).map(Long::parseLong).orElse(0L);
  }

  /** The sum of all balances. */
  public long totalBalance() {
    return field("total").map(Long::parseLong).orElse(0L);
  }

  /** Who has an item, listed or not. */
  public Optional<String> owner(String item) {
    return field("item:" + item(item)).map(stored -> stored.substring(PRICE_DIGITS));
  }

  public Optional<Listing> listing(String item) {
    return field("item:" + item(item))
        .filter(stored -> !stored.startsWith("-"))
        .map(stored -> new Listing(item, stored.substring(PRICE_DIGITS), priceIn(stored)));
  }

  /** The cheapest listings. */
  public Page<Listing> browse(int limit) {
    return browse(limit, null);
  }

  /** The listings, cheapest first, from a page's cursor or else from the start. */
  public Page<Listing> browse(int limit, @Nullable String cursor) {
    return browse(0, Long.MAX_VALUE, limit, cursor);
  }

  /** As {@link #browse(int, String)}, within two prices and with both. */
  public Page<Listing> browse(long lowest, long highest, int limit, @Nullable String cursor) {
    Limits.between(lowest, 0, Long.MAX_VALUE, "lowest price");
    Limits.between(highest, lowest, Long.MAX_VALUE, "highest price");
    return new PrefixRange(index, "p")
        .ascending(
            backend, padded(lowest, PRICE_DIGITS), padded(highest, PRICE_DIGITS), limit, cursor)
        .map(Marketplace::listingIn);
  }

  /** See {@link #listingsOf(String, int, String)}. */
  public Page<Listing> listingsOf(String seller, int limit) {
    return listingsOf(seller, limit, null);
  }

  /** What a user has on sale, cheapest first. */
  public Page<Listing> listingsOf(String seller, int limit, @Nullable String cursor) {
    return pageOf("s", seller, limit, cursor).map(Marketplace::listingIn);
  }

  /** See {@link #inventory(String, int, String)}. */
  public Page<String> inventory(String user, int limit) {
    return inventory(user, limit, null);
  }

  /** A user's items that are not on sale, in the order of their bytes. */
  public Page<String> inventory(String user, int limit, @Nullable String cursor) {
    return pageOf("i", user, limit, cursor);
  }

  /** Removes the marketplace, with all its money, items and ids. */
  public void delete() {
    backend.run(DELETE.call(hash, index));
  }

  private Outcome byId(Script script, String kind, String id, String... terms) {
    return outcomeOf(callById(script, kind, id, terms), kind, id);
  }

  private Call callById(Script script, String kind, String id, String... terms) {
    byte[] digest = Hashing.sha256().hashBytes(Texts.pack(List.of(terms))).asBytes();
    Call call =
        script
            .call(hash, index)
            .arg(kind + ":" + Limits.name(id, "id"))
            .arg(Arrays.copyOf(digest, 12))
            .arg(memoryMillis);
    List.of(terms).forEach(call::arg);
    return call;
  }

  private Outcome outcomeOf(Call call, String kind, String id) {
    String outcome = backend.run(call).asText();
    checkArgument(!outcome.equals("CONFLICT"), "The %s %s was made with other terms", kind, id);
    checkArgument(
        !outcome.equals("TOO_MUCH"), "The sum of all balances would pass %s", Long.MAX_VALUE);
    return Outcome.valueOf(outcome);
  }

  private Outcome setPrice(String seller, String item, String price) {
    Call call = SET_PRICE.call(hash, index).arg(user(seller)).arg(item(item)).arg(price);
    return Outcome.valueOf(backend.run(call).asText());
  }

  private Optional<String> field(String name) {
    Reply value = backend.run(Call.command(Effect.READ, "HGET").key(hash).arg(name));
    return value.isNil() ? Optional.empty() : Optional.of(value.asText());
  }

  private Page<String> pageOf(String list, String user, int limit, @Nullable String cursor) {
    String prefix = list + padded(Utf8.encodedLength(user(user)), SIZE_DIGITS) + user;
    return new PrefixRange(index, prefix).ascending(backend, "", "", limit, cursor);
  }

  /** A price, the item's size in bytes, the item and the seller. */
  private static Listing listingIn(String member) {
    int size = Integer.parseInt(member, PRICE_DIGITS, PRICE_DIGITS + SIZE_DIGITS, 10);
    byte[] names = member.substring(PRICE_DIGITS + SIZE_DIGITS).getBytes(UTF_8);
    return new Listing(
        new String(names, 0, size, UTF_8),
        new String(names, size, names.length - size, UTF_8),
        priceIn(member));
  }

  private static long priceIn(String stored) {
    return Long.parseLong(stored, 0, PRICE_DIGITS, 10);
  }

  private static String padded(long number, int digits) {
    return Strings.padStart(Long.toString(number), digits, '0');
  }

  private static String money(long amount, String what) {
    return Long.toString(Limits.between(amount, 1, Long.MAX_VALUE, what));
  }

  private static String user(String user) {
    return Limits.name(user, "user");
  }

  private static String item(String item) {
    return Limits.name(item, "item");
  }

  private static Script script(String name) {
    return Script.load(Marketplace.class, "market/" + name, Effect.ONCE);
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private long memoryMillis = Duration.ofDays(90).toMillis();

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** For at least how long a repeat of an id is recognised; 90 days by default. */
    public Builder rememberFor(Duration time) {
      memoryMillis = Lifetimes.millis(time, "time to remember an id");
      return this;
    }

    public Marketplace build() {
      return new Marketplace(this);
    }
  }
}
