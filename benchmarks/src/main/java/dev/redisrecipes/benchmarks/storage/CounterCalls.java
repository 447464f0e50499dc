package dev.redisrecipes.benchmarks.storage;

import com.google.common.collect.Maps;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.counters.Counter;
import dev.redisrecipes.counters.IdSequence;
import dev.redisrecipes.counters.Leaderboard;
import dev.redisrecipes.counters.Ranking;
import dev.redisrecipes.counters.UniqueCounter;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.ZAddParams;

/** The calls of the counters and the leaderboard. */
public final class CounterCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    return Stream.of(
            counterCalls(recipes, jedis),
            visitorCalls(recipes, jedis, entries),
            boardCalls(recipes, jedis, entries))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Pair> counterCalls(Recipes recipes, UnifiedJedis jedis) {
    Counter counter = Counter.of(recipes, "views");
    IdSequence ids = IdSequence.of(recipes, "orders");
    IntFunction<List<String>> pages = i -> ten(i, each -> "page" + each);
    return List.of(
        new Pair(
            "Counter.increment",
            i -> counter.increment("page" + i) > 0,
            "INCR",
            i -> jedis.incr("page" + i) > 0),
        new Pair(
            "Counter.addAll",
            i -> counter.addAll(Maps.toMap(pages.apply(i), page -> 1L)).size() == 10,
            "ten INCR",
            i -> inPipeline(jedis, all -> pages.apply(i).forEach(all::incr))),
        new Pair(
            "Counter.get",
            i -> counter.get("page" + i) >= 0,
            "GET",
            act(i -> jedis.get("page" + i))),
        new Pair(
            "Counter.getAll",
            i -> counter.getAll(pages.apply(i)).size() == 10,
            "MGET",
            i -> jedis.mget(words(pages.apply(i))).size() == 10),
        new Pair(
            "Counter.set, reset",
            act(
                i -> {
                  counter.set("page" + i, 7);
                  counter.reset("page" + i);
                }),
            "SET; DEL",
            act(
                i -> {
                  jedis.set("page" + i, "7");
                  jedis.del("page" + i);
                })),
        new Pair("IdSequence.next", i -> ids.next() > 0, "INCR", i -> jedis.incr("orders") > 0),
        new Pair(
            "IdSequence.next(10)",
            i -> ids.next(10).count() == 10,
            "INCRBY",
            i -> jedis.incrBy("orders", 10) > 0));
  }

  private static List<Pair> visitorCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    UniqueCounter exact = UniqueCounter.of(recipes, "site");
    UniqueCounter rough = UniqueCounter.builder(recipes, "rough").approximate().build();
    LocalDate today = exact.today();
    List<String> everyone = IntStream.range(0, entries).mapToObj(i -> "visitor" + i).toList();
    exact.addAll(everyone);
    rough.addAll(everyone);
    jedis.sadd("visitors", words(everyone));
    jedis.pfadd("sketch", words(everyone));
    IntFunction<List<String>> some = i -> ten(i, everyone::get);
    return List.of(
        new Pair(
            "UniqueCounter.add",
            act(i -> exact.add(everyone.get(i))),
            "SADD",
            i -> jedis.sadd("visitors", everyone.get(i)) == 0),
        new Pair(
            "UniqueCounter.addAll",
            act(i -> exact.addAll(some.apply(i))),
            "SADD",
            i -> jedis.sadd("visitors", words(some.apply(i))) == 0),
        new Pair(
            "UniqueCounter.count",
            i -> exact.count(today) == entries,
            "SCARD",
            i -> jedis.scard("visitors") == entries),
        new Pair(
            "UniqueCounter.add, approximate",
            act(i -> rough.add(everyone.get(i))),
            "PFADD",
            i -> jedis.pfadd("sketch", everyone.get(i)) == 0),
        new Pair(
            "UniqueCounter.count, approximate",
            i -> rough.count(today.minusDays(1), today) > 0,
            "PFCOUNT",
            i -> jedis.pfcount("sketch", "none") > 0));
  }

  private static List<Pair> boardCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    Leaderboard board = Leaderboard.of(recipes, "game");
    Map<String, Long> scores =
        IntStream.range(0, entries)
            .boxed()
            .collect(Collectors.toMap(i -> "player" + i, i -> 100L * i));
    board.addAll(scores);
    List<String> both = List.of("all", "today");
    both.forEach(key -> jedis.zadd(key, Maps.transformValues(scores, Long::doubleValue)));
    IntFunction<List<String>> players = i -> ten(i, each -> "player" + each);
    Ranking ranking = board.allTime();
    return List.of(
        new Pair(
            "Leaderboard.add",
            i -> board.add("player" + i, 1) > 0,
            "two ZINCRBY",
            i -> inMulti(jedis, all -> both.forEach(key -> all.zincrby(key, 1, "player" + i)))),
        new Pair(
            "Leaderboard.addAll",
            act(i -> board.addAll(Maps.toMap(players.apply(i), player -> 1L))),
            "twenty ZINCRBY",
            i ->
                inMulti(
                    jedis,
                    all ->
                        both.forEach(
                            key ->
                                players.apply(i).forEach(player -> all.zincrby(key, 1, player))))),
        new Pair(
            "Leaderboard.keepBest",
            i -> board.keepBest("player" + i, 1) > 0,
            "two ZADD GT",
            i ->
                inMulti(
                    jedis,
                    all ->
                        both.forEach(
                            key -> all.zadd(key, 1, "player" + i, new ZAddParams().gt())))),
        new Pair(
            "Ranking.top",
            i -> ranking.top(10).size() == 10,
            "ZREVRANGE",
            i -> jedis.zrevrangeWithScores("all", 0, 9).size() == 10),
        new Pair(
            "Ranking.standing",
            i -> ranking.standing("player" + i).isPresent(),
            "ZREVRANK, ZSCORE",
            i ->
                inPipeline(
                    jedis,
                    all -> {
                      all.zrevrank("all", "player" + i);
                      all.zscore("all", "player" + i);
                    })),
        new Pair(
            "Ranking.around",
            i -> ranking.around("player" + i, 5).size() > 5,
            "ZREVRANK; ZREVRANGE",
            i -> {
              long rank = jedis.zrevrank("all", "player" + i);
              return jedis.zrevrangeWithScores("all", Math.max(0, rank - 5), rank + 5).size() > 5;
            }),
        new Pair(
            "Ranking.size",
            i -> ranking.size() == entries,
            "ZCARD",
            i -> jedis.zcard("all") == entries),
        new Pair(
            "Leaderboard.set, remove",
            act(
                i -> {
                  board.set("guest" + i, 1);
                  board.remove("guest" + i);
                }),
            "two ZADD; two ZREM",
            i ->
                inMulti(jedis, all -> both.forEach(key -> all.zadd(key, 1, "guest" + i)))
                    && inMulti(jedis, all -> both.forEach(key -> all.zrem(key, "guest" + i)))));
  }
}
