package dev.redisrecipes.benchmarks.web;

import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.benchmarks.MainCalls.inMulti;
import static dev.redisrecipes.benchmarks.MainCalls.inPipeline;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import dev.redisrecipes.web.Marketplace;
import dev.redisrecipes.web.Stock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/**
 * Stock and the marketplace. The bare side checks and then writes, with no {@code WATCH}, so it is
 * faster than a correct one would be.
 */
record SalePairs(Recipes recipes, UnifiedJedis jedis, int entries) {
  private static final long PLENTY = 1_000_000_000;
  private static final int USERS = 1000;
  private static final AtomicLong SERIAL = new AtomicLong();

  List<Pair> pairs() throws InterruptedException, ExecutionException {
    return Stream.of(stock(), marketplace()).flatMap(List::stream).toList();
  }

  private List<Pair> stock() throws InterruptedException, ExecutionException {
    Stock stock = Stock.builder(recipes, "teapot").holdFor(Duration.ofHours(1)).build();
    stock.add(PLENTY);
    WebCalls.fill(entries, i -> checkState(stock.reserve("order" + i, "buyer" + i).hasUnits()));
    jedis.hset("levels", Map.of("available", "" + PLENTY, "reserved", "0", "sold", "0"));
    inPipeline(
        jedis,
        p -> IntStream.range(0, entries).forEach(i -> p.hset("orders", "order" + i, "reserved")));
    String reserve = "2 HGET, pipelined; 3 HINCRBY, HSET, ZADD in MULTI";
    return List.of(
        new Pair(
            "Stock.reserve",
            i -> stock.reserve(newId(), "buyer" + i).hasUnits(),
            reserve,
            i -> reserve(newId(), i)),
        new Pair(
            "Stock.reserve, confirm",
            i -> {
              String order = newId();
              return stock.reserve(order, "buyer" + i).hasUnits()
                  && stock.confirm(order) == Stock.Status.CONFIRMED;
            },
            "the same; HGET; 2 HINCRBY, HSET, ZREM in MULTI",
            i -> reserveAndSettle(i, "sold")),
        new Pair(
            "Stock.reserve, release",
            i -> {
              String order = newId();
              return stock.reserve(order, "buyer" + i).hasUnits()
                  && stock.release(order) == Stock.Status.RELEASED;
            },
            "the same",
            i -> reserveAndSettle(i, "available")),
        new Pair(
            "Stock.add, remove",
            i -> {
              stock.add(1);
              return stock.remove(1) == 1;
            },
            "HINCRBY; HGET; HINCRBY",
            i ->
                jedis.hincrBy("levels", "available", 1) > 0
                    && jedis.hget("levels", "available") != null
                    && jedis.hincrBy("levels", "available", -1) > 0),
        new Pair(
            "Stock.status",
            i -> stock.status("order" + i) == Stock.Status.RESERVED,
            "HGET",
            i -> "reserved".equals(jedis.hget("orders", "order" + i))),
        new Pair(
            "Stock.levels",
            i -> stock.levels().available() > 0,
            "HGETALL",
            i -> jedis.hgetAll("levels").size() == 3));
  }

  private boolean reserve(String order, int buyer) {
    return inPipeline(
            jedis,
            p -> {
              p.hget("orders", order);
              p.hget("buyers", "buyer" + buyer);
            })
        && inMulti(
            jedis,
            t -> {
              t.hincrBy("levels", "available", -1);
              t.hincrBy("levels", "reserved", 1);
              t.hincrBy("buyers", "buyer" + buyer, 1);
              t.hset("orders", order, "reserved");
              t.zadd("holds", (double) System.currentTimeMillis(), order);
            });
  }

  private boolean reserveAndSettle(int buyer, String level) {
    String order = newId();
    return reserve(order, buyer)
        && jedis.hget("orders", order).equals("reserved")
        && inMulti(
            jedis,
            t -> {
              t.hincrBy("levels", "reserved", -1);
              t.hincrBy("levels", level, 1);
              t.hset("orders", order, level);
              t.zrem("holds", order);
            });
  }

  private List<Pair> marketplace() throws InterruptedException, ExecutionException {
    Marketplace market = Marketplace.of(recipes, "game");
    WebCalls.fill(USERS, i -> market.deposit("first" + i, user(i), PLENTY));
    WebCalls.fill(
        entries,
        i -> {
          market.grant("first" + i, user(i), "item" + i);
          if (isListed(i)) {
            market.list(user(i), "item" + i, i + 1L);
          }
        });
    inPipeline(
        jedis,
        p -> {
          for (int i = 0; i < entries; i++) {
            p.hset("balances", user(i), "" + PLENTY);
            p.hset("owners", "item" + i, user(i));
            p.zadd((isListed(i) ? "listings:" : "inventory:") + user(i), i + 1.0, "item" + i);
            if (isListed(i)) {
              p.zadd("market", i + 1.0, "item" + i + " " + user(i));
            }
          }
        });
    return Stream.of(reads(market), trades(market)).flatMap(List::stream).toList();
  }

  private List<Pair> reads(Marketplace market) {
    MainCalls.OnEntry balance = i -> jedis.hget("balances", user(i)) != null;
    return List.of(
        new Pair("Marketplace.balance", i -> market.balance(user(i)) > 0, "HGET", balance),
        new Pair("Marketplace.totalBalance", i -> market.totalBalance() > 0, "HGET", balance),
        new Pair(
            "Marketplace.owner",
            i -> market.owner("item" + i).equals(Optional.of(user(i))),
            "HGET",
            i -> user(i).equals(jedis.hget("owners", "item" + i))),
        new Pair(
            "Marketplace.listing",
            i -> market.listing("item" + i).isPresent() == isListed(i),
            "ZSCORE",
            i -> (jedis.zscore("market", "item" + i + " " + user(i)) != null) == isListed(i)),
        new Pair(
            "Marketplace.browse",
            i -> market.browse(i / 2, Long.MAX_VALUE, 20, null).items().size() == 20,
            "ZRANGEBYSCORE",
            i ->
                jedis
                        .zrangeByScoreWithScores("market", Integer.toString(i / 2), "+inf", 0, 20)
                        .size()
                    == 20),
        new Pair(
            "Marketplace.listingsOf",
            i -> market.listingsOf(user(i), 20).items().size() >= 5,
            "ZRANGE",
            i -> jedis.zrangeWithScores("listings:" + user(i), 0, 19).size() >= 5),
        new Pair(
            "Marketplace.inventory",
            i -> market.inventory(user(i), 20).items().size() >= 5,
            "ZRANGE",
            i -> jedis.zrange("inventory:" + user(i), 0, 19).size() >= 5));
  }

  private List<Pair> trades(Marketplace market) {
    return List.of(
        new Pair(
            "Marketplace.deposit, payOut",
            i ->
                market.deposit(newId(), user(i), 5).isDone()
                    && market.payOut(newId(), user(i), 5).isDone(),
            "twice: SET NX; 2 HINCRBY in MULTI",
            i -> move(user(i), 5) && move(user(i), -5)),
        new Pair(
            "Marketplace.grant, list, withdraw, takeOut",
            i -> {
              String item = newId();
              return market.grant(item, user(i), item).isDone()
                  && market.list(user(i), item, PLENTY).isDone()
                  && market.withdraw(user(i), item).isDone()
                  && market.takeOut(item, user(i), item).isDone();
            },
            "each: a check; the writes in MULTI",
            i -> trade(i, false)),
        new Pair(
            "Marketplace.grant, list, buy, takeOut",
            i -> {
              String item = newId();
              return market.grant(item, user(i), item).isDone()
                  && market.list(user(i), item, 5).isDone()
                  && market.buy(item, user(i + 1), item, 5).isDone()
                  && market.takeOut(item, user(i + 1), item).isDone();
            },
            "the same",
            i -> trade(i, true)));
  }

  private boolean move(String user, long amount) {
    return isNewId()
        && inMulti(
            jedis,
            t -> {
              t.hincrBy("balances", user, amount);
              t.hincrBy("balances", "total", amount);
            });
  }

  /** An item is granted and listed, then sold or withdrawn, and taken out. */
  private boolean trade(int entry, boolean sold) {
    String item = newId();
    String seller = user(entry);
    String owner = sold ? user(entry + 1) : seller;
    return isNewId()
        && inMulti(jedis, t -> give(t, seller, item))
        && seller.equals(jedis.hget("owners", item))
        && inMulti(
            jedis,
            t -> {
              t.zrem("inventory:" + seller, item);
              t.zadd("listings:" + seller, 5, item);
              t.zadd("market", 5, item + " " + seller);
            })
        && jedis.zscore("market", item + " " + seller) != null
        && inMulti(
            jedis,
            t -> {
              t.zrem("listings:" + seller, item);
              t.zrem("market", item + " " + seller);
              give(t, owner, item);
              if (sold) {
                t.set("id:" + newId(), "");
                t.hincrBy("balances", owner, -5);
                t.hincrBy("balances", seller, 5);
              }
            })
        && isNewId()
        && inMulti(
            jedis,
            t -> {
              t.hdel("owners", item);
              t.zrem("inventory:" + owner, item);
            });
  }

  private static void give(AbstractTransaction commands, String user, String item) {
    commands.hset("owners", item, user);
    commands.zadd("inventory:" + user, 0, item);
  }

  private boolean isNewId() {
    return jedis.set("id:" + newId(), "", SetParams.setParams().nx().ex(86_400)) != null;
  }

  private static boolean isListed(int entry) {
    return entry / USERS % 2 == 0;
  }

  private static String user(int entry) {
    return "user" + entry % USERS;
  }

  private static String newId() {
    return "new" + SERIAL.incrementAndGet();
  }
}
