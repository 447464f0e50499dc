package dev.redisrecipes.benchmarks.storage;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.counters.ActivityBitmap;
import dev.redisrecipes.counters.Counter;
import dev.redisrecipes.counters.IdSequence;
import dev.redisrecipes.counters.Leaderboard;
import dev.redisrecipes.counters.UniqueCounter;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.UnifiedJedis;

/** The main calls of the counters. */
public final class CounterCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) throws Exception {
    Counter counter = Counter.of(recipes, "views");
    IdSequence ids = IdSequence.of(recipes, "orders");
    UniqueCounter visitors = UniqueCounter.of(recipes, "site");
    ActivityBitmap activity = ActivityBitmap.of(recipes, "app");
    Leaderboard board = Leaderboard.of(recipes, "game");
    LocalDate day = activity.today();
    activity.markAll(day, LongStream.range(0, entries).boxed().toList());
    jedis.set("active", "\u007F".repeat(entries / 8));
    return List.of(
        new Pair(
            "Counter.increment",
            i -> counter.increment("page" + i) > 0,
            "INCR",
            i -> jedis.incr("page" + i) > 0),
        new Pair("IdSequence.next", i -> ids.next() > 0, "INCR", i -> jedis.incr("orders") > 0),
        new Pair(
            "UniqueCounter.add",
            i -> {
              visitors.add("visitor" + i);
              return true;
            },
            "SADD",
            i -> jedis.sadd("visitors", "visitor" + i) <= 1),
        new Pair(
            "ActivityBitmap.mark",
            i -> !activity.mark(day, i),
            "SETBIT",
            i -> jedis.setbit("active", i | 1, true)),
        new Pair(
            "Leaderboard.add",
            i -> board.add("player" + i, 1) > 0,
            "two ZINCRBY in MULTI",
            i -> {
              try (AbstractTransaction both = jedis.multi()) {
                both.zincrby("all", 1, "player" + i);
                both.zincrby("today", 1, "player" + i);
                return both.exec().size() == 2;
              }
            }));
  }
}
