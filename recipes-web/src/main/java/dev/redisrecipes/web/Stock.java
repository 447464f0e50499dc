package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Merger;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.List;

/**
 * The units of one product, which orders reserve and then confirm or release.
 *
 * <ul>
 *   <li><b>Never oversold.</b> The check and the reservation are one script. Every unit that was
 *       added and not removed is available, reserved or sold.
 *   <li><b>Once.</b> Every write is vital: retried, applied once, and confirmed by a replica. After
 *       an {@link OutcomeUnknownException}, repeat the call with the same order id.
 *   <li><b>Expiry</b> is on the server's clock and needs no worker. An expired reservation's units
 *       count as available at once, and it can no longer be confirmed.
 *   <li><b>Slots.</b> A product lives in one slot, and each product in its own. While that slot
 *       migrates, writes can be held up until it has moved.
 *   <li><b>A full Redis</b> refuses additions and reservations, and still confirms and releases.
 *       Nothing has a TTL, so nothing is evicted.
 * </ul>
 */
public final class Stock {
  private static final long MOST_UNITS = 1_000_000_000_000_000L;
  private static final int ORDERS_PER_CALL = 64;
  private static final Script RESERVE = Script.load(Stock.class, "stock/reserve", Effect.ONCE);
  private static final Script SETTLE = Script.load(Stock.class, "stock/settle", Effect.ONCE);
  private static final Script ADD = Script.load(Stock.class, "stock/add", Effect.ONCE);
  private static final Script REMOVE = Script.load(Stock.class, "stock/remove", Effect.ONCE);
  private static final Script DELETE = Script.load(Stock.class, "delete", Effect.ONCE);
  private static final Script LEVELS = Script.load(Stock.class, "stock/levels", Effect.READ);
  private static final Script STATUS = Script.load(Stock.class, "stock/status", Effect.READ);

  /** The answer to {@link #reserve}. */
  public enum Outcome {
    RESERVED,
    /** An earlier call reserved for this order, which is still reserved or is confirmed. */
    ALREADY_RESERVED,
    /** Fewer units are available than the order asks for. */
    SOLD_OUT,
    OVER_LIMIT,
    /** This order was released or has expired. Another try needs another order id. */
    ENDED;

    /** Whether the order has its units. */
    public boolean hasUnits() {
      return this == RESERVED || this == ALREADY_RESERVED;
    }
  }

  /** Where an order stands. Only a reserved one can change. */
  public enum Status {
    RESERVED,
    CONFIRMED,
    RELEASED,
    EXPIRED,
    /** It never had a reservation, or has been forgotten. */
    UNKNOWN
  }

  /** A product's units at one moment. */
  public record Levels(long available, long reserved, long sold) {}

  private final Backend backend;
  private final List<Key> keys;
  private final long limitPerBuyer;
  private final long holdMillis;
  private final long memoryMillis;
  private final Merger<List<String>, String> reservations;
  private final Merger<List<String>, String> settlements;

  private Stock(Builder builder) {
    this.backend = builder.backend;
    Key key = backend.key("stock", builder.product);
    this.keys = List.of(key, key.part("due"));
    this.limitPerBuyer = builder.limitPerBuyer;
    this.holdMillis = builder.holdMillis;
    this.memoryMillis = builder.memoryMillis;
    this.reservations = merger(new Orders(RESERVE, keys, memoryMillis));
    this.settlements = merger(new Orders(SETTLE, keys, memoryMillis));
  }

  /** The stock of a product, with no limit for a buyer and reservations that do not expire. */
  public static Stock of(Recipes recipes, String product) {
    return builder(recipes, product).build();
  }

  public static Builder builder(Recipes recipes, String product) {
    return new Builder(recipes.backend(), product);
  }

  /** Puts more units on sale. */
  public void add(long quantity) {
    addOnce("", quantity);
  }

  /** Puts more units on sale, and returns false if that was done under this id before. */
  @CanIgnoreReturnValue
  public boolean add(String id, long quantity) {
    return addOnce(Limits.name(id, "id"), quantity);
  }

  /** Takes up to this many available units off sale, and returns how many it took. */
  @CanIgnoreReturnValue
  public long remove(long quantity) {
    Limits.between(quantity, 1, Long.MAX_VALUE, "quantity");
    long taken;
    do {
      taken = backend.run(change(REMOVE).arg(Math.min(quantity, MOST_UNITS))).asLong();
    } while (taken < 0);
    return taken;
  }

  /** Reserves one unit. */
  public Outcome reserve(String orderId, String buyer) {
    return reserve(orderId, buyer, 1);
  }

  /**
   * Reserves all of these units or none. A refusal does not use up the order id.
   *
   * @throws IllegalArgumentException if the order id was used for another buyer or quantity
   */
  public Outcome reserve(String orderId, String buyer, int quantity) {
    List<String> order =
        List.of(
            Limits.name(orderId, "order id"),
            Limits.name(buyer, "buyer"),
            Long.toString(Limits.between(quantity, 1, Integer.MAX_VALUE, "quantity")),
            Long.toString(limitPerBuyer),
            Long.toString(holdMillis));
    String outcome;
    do {
      outcome = reservations.run(order);
    } while (outcome.equals("AGAIN"));
    checkArgument(
        !outcome.equals("CONFLICT"),
        "The order %s was made for another buyer or quantity",
        orderId);
    return Outcome.valueOf(outcome);
  }

  /** Sells an order's units if it is still reserved, and returns where it stands now. */
  public Status confirm(String orderId) {
    return statusOf(settlements.run(List.of(Limits.name(orderId, "order id"), "C")));
  }

  /**
   * Frees an order's units if it is still reserved, and returns where it stands now. An unknown
   * order is noted as released, so that a reservation that comes late takes nothing.
   */
  @CanIgnoreReturnValue
  public Status release(String orderId) {
    return statusOf(settlements.run(List.of(Limits.name(orderId, "order id"), "L")));
  }

  public Status status(String orderId) {
    return statusOf(backend.run(STATUS.call(keys).arg(Limits.name(orderId, "order id"))).asText());
  }

  public Levels levels() {
    List<Long> counts = List.of(0L, 0L, 0L);
    while (counts.size() == 3) {
      Call call = LEVELS.call(keys);
      counts.forEach(call::arg);
      counts = Lists.transform(backend.run(call).items(), Reply::asLong);
    }
    return new Levels(counts.get(3), counts.get(4), counts.get(5));
  }

  /** Removes the product with its orders and its buyers' counts, as when a sale is over. */
  public void delete() {
    backend.run(DELETE.call(keys));
  }

  @CanIgnoreReturnValue
  private boolean addOnce(String id, long quantity) {
    Limits.between(quantity, 1, MOST_UNITS, "quantity");
    String outcome = backend.run(change(ADD).arg(quantity).arg(MOST_UNITS).arg(id)).asText();
    checkArgument(!outcome.equals("CONFLICT"), "The id %s was used for another quantity", id);
    checkArgument(!outcome.equals("TOO_MANY"), "A product has at most %s units", MOST_UNITS);
    return outcome.equals("ADDED");
  }

  private Call change(Script script) {
    return script.call(keys).arg(memoryMillis);
  }

  private Merger<List<String>, String> merger(Orders plan) {
    return backend.shared(plan, () -> new Merger<>(backend, ORDERS_PER_CALL, plan));
  }

  private static Status statusOf(String letter) {
    return switch (letter) {
      case "R" -> Status.RESERVED;
      case "C" -> Status.CONFIRMED;
      case "L" -> Status.RELEASED;
      case "E" -> Status.EXPIRED;
      default -> Status.UNKNOWN;
    };
  }

  /** Concurrent orders share one script call, and so one receipt. */
  private record Orders(Script script, List<Key> keys, long memoryMillis)
      implements Merger.Plan<List<String>, String> {
    @Override
    public Call merge(List<List<String>> orders) {
      Call call = script.call(keys).arg(memoryMillis);
      orders.forEach(order -> order.forEach(call::arg));
      return call;
    }

    @Override
    public List<String> split(List<List<String>> orders, Reply reply) {
      return Lists.transform(reply.items(), Reply::asText);
    }
  }

  /** The settings of a handle. Handles of one product may differ in them. */
  public static final class Builder {
    private final Backend backend;
    private final String product;
    private long limitPerBuyer = MOST_UNITS;
    private long holdMillis;
    private long memoryMillis = Duration.ofDays(90).toMillis();

    private Builder(Backend backend, String product) {
      this.backend = backend;
      this.product = Limits.name(product, "product");
    }

    /** The most units that one buyer may have reserved and bought together. */
    public Builder limitPerBuyer(long units) {
      limitPerBuyer = Limits.between(units, 1, MOST_UNITS, "limit for a buyer");
      return this;
    }

    /** A reservation that is not confirmed within this time expires. */
    public Builder holdFor(Duration lifetime) {
      holdMillis = Lifetimes.millis(lifetime, "lifetime of a reservation");
      return this;
    }

    /** For at least how long an order's id is known after it has ended; 90 days by default. */
    public Builder rememberFor(Duration time) {
      memoryMillis = Lifetimes.millis(time, "time to remember an order");
      return this;
    }

    public Stock build() {
      return new Stock(this);
    }
  }
}
