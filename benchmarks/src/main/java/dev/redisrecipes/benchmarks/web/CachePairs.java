package dev.redisrecipes.benchmarks.web;

import static dev.redisrecipes.benchmarks.MainCalls.act;
import static dev.redisrecipes.benchmarks.MainCalls.inMulti;
import static dev.redisrecipes.benchmarks.MainCalls.inPipeline;
import static dev.redisrecipes.benchmarks.MainCalls.ten;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import dev.redisrecipes.web.Cache;
import dev.redisrecipes.web.PageCache;
import dev.redisrecipes.web.RowCache;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/** The three caches. */
record CachePairs(Recipes recipes, UnifiedJedis jedis, int entries) {
  private static final String VALUE = "v".repeat(100);
  private static final String PAGE = "p".repeat(2000);
  private static final int PAGES = 1000;
  private static final Duration HOUR = Duration.ofHours(1);
  private static final SetParams EXPIRING = SetParams.setParams().px(HOUR.toMillis());
  private static final SetParams IF_ABSENT = SetParams.setParams().nx().px(HOUR.toMillis());

  List<Pair> pairs() {
    return Stream.of(cache(), pageCache(), rowCache()).flatMap(List::stream).toList();
  }

  private List<Pair> cache() {
    Cache<String> cache = Cache.builder(recipes, "hits", String.class).lifetime(HOUR).build();
    Cache<String> churn =
        Cache.builder(recipes, "churn", String.class).cacheAbsenceFor(HOUR).build();
    cache.putAll(Maps.toMap(all("k"), key -> VALUE));
    inPipeline(jedis, p -> all("k").forEach(key -> p.set(key, VALUE, EXPIRING)));
    Optional<String> value = Optional.of(VALUE);
    MainCalls.OnEntry get = i -> VALUE.equals(jedis.get("k" + i));
    return List.of(
        new Pair(
            "Cache.get",
            i -> cache.get("k" + i, key -> Optional.empty()).equals(value),
            "GET",
            get),
        new Pair("Cache.lookUp", i -> cache.lookUp("k" + i) instanceof Cache.Hit, "GET", get),
        new Pair("Cache.peek", i -> cache.peek("k" + i).isPresent(), "GET", get),
        new Pair(
            "Cache.getAll",
            i -> cache.getAll(ten(i, n -> "k" + n), keys -> Map.of()).size() == 10,
            "MGET",
            i -> !jedis.mget(ten(i, n -> "k" + n).toArray(String[]::new)).contains(null)),
        new Pair(
            "Cache.invalidate, get",
            i -> {
              churn.invalidate("k" + i);
              return churn.get("k" + i, key -> value).equals(value);
            },
            "DEL; GET; SET NX; SET, DEL in MULTI",
            i -> {
              jedis.del("c" + i);
              jedis.get("c" + i);
              jedis.set("lock" + i, "owner", IF_ABSENT);
              return inMulti(
                  jedis,
                  t -> {
                    t.set("c" + i, VALUE, EXPIRING);
                    t.del("lock" + i);
                  });
            }),
        new Pair(
            "Cache.put",
            act(i -> cache.put("k" + i, VALUE)),
            "SET",
            act(i -> jedis.set("k" + i, VALUE, EXPIRING))),
        new Pair(
            "Cache.putAbsence",
            act(i -> churn.putAbsence("a" + i)),
            "SET",
            act(i -> jedis.set("a" + i, "", EXPIRING))),
        new Pair(
            "Cache.putIfAbsent",
            i -> cache.putIfAbsent("k" + i, VALUE).isPresent(),
            "SET NX GET",
            i -> VALUE.equals(jedis.setGet("k" + i, VALUE, IF_ABSENT))),
        new Pair(
            "Cache.putAll",
            act(i -> cache.putAll(Maps.toMap(ten(i, n -> "k" + n), key -> VALUE))),
            "SETs, pipelined",
            i ->
                inPipeline(
                    jedis, p -> ten(i, n -> "k" + n).forEach(key -> p.set(key, VALUE, EXPIRING)))),
        new Pair(
            "Cache.putAll, invalidateAll",
            act(
                i -> {
                  churn.putAll(Maps.toMap(ten(i, n -> "b" + n), key -> VALUE));
                  churn.invalidateAll(ten(i, n -> "b" + n));
                }),
            "SETs, pipelined; DEL",
            i ->
                inPipeline(
                        jedis,
                        p -> ten(i, n -> "b" + n).forEach(key -> p.set(key, VALUE, EXPIRING)))
                    && jedis.del(ten(i, n -> "b" + n).toArray(String[]::new)) >= 0));
  }

  private List<Pair> pageCache() {
    PageCache<String> pages =
        PageCache.builder(recipes, "pages", String.class).lifetime(HOUR).build();
    IntFunction<PageCache.Request> request =
        i -> PageCache.Request.of("item" + i % PAGES, "/items/" + i % PAGES);
    for (int i = 0; i < PAGES; i++) {
      pages.get(request.apply(i), () -> PAGE);
      jedis.set("page" + i, PAGE);
    }
    return List.of(
        new Pair(
            "PageCache.get",
            i -> pages.get(request.apply(i), () -> "").equals(PAGE),
            "ZINCRBY, ZREVRANK, pipelined; GET",
            i ->
                inPipeline(
                        jedis,
                        p -> {
                          p.zincrby("views", 1, "item" + i % PAGES);
                          p.zrevrank("views", "item" + i % PAGES);
                        })
                    && PAGE.equals(jedis.get("page" + i % PAGES))),
        new Pair(
            "PageCache.invalidate",
            act(i -> pages.invalidate("other" + i)),
            "DEL",
            act(i -> jedis.del("other" + i))));
  }

  private List<Pair> rowCache() {
    RowCache<String> rows = RowCache.of(recipes, "rows", String.class);
    RowCache<String> churn = RowCache.of(recipes, "churn", String.class);
    int count = entries / 10;
    List<String> ids = all("r").subList(0, count);
    rows.scheduleAll(ids, HOUR);
    RowCache.Refresher refresher = rows.refresh(id -> Optional.of(VALUE));
    while (rows.getAll(ids).size() < count) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    refresher.close();
    inPipeline(
        jedis,
        p -> ids.forEach(id -> p.hset(id, Map.of("value", VALUE, "loaded", "1700000000000"))));
    return List.of(
        new Pair(
            "RowCache.get",
            i -> rows.get("r" + i % count).isPresent(),
            "HGETALL",
            i -> jedis.hgetAll("r" + i % count).size() == 2),
        new Pair(
            "RowCache.getAll",
            i -> rows.getAll(ten(i % count, n -> "r" + n)).size() == 10,
            "HGETALLs, pipelined",
            i -> inPipeline(jedis, p -> ten(i % count, n -> "r" + n).forEach(p::hgetAll))),
        new Pair(
            "RowCache.schedule, unschedule",
            act(
                i -> {
                  churn.schedule("s" + i, HOUR);
                  churn.unschedule("s" + i);
                }),
            "HSET, ZADD in MULTI; HDEL, ZREM in MULTI",
            i ->
                bareSchedule(List.of("s" + i))
                    && inMulti(
                        jedis,
                        t -> {
                          t.hdel("intervals", "s" + i);
                          t.zrem("due", "s" + i);
                        })),
        new Pair(
            "RowCache.scheduleAll",
            act(i -> churn.scheduleAll(ten(i, n -> "t" + n), HOUR)),
            "HSET, ZADD in MULTI",
            i -> bareSchedule(ten(i, n -> "t" + n))));
  }

  private boolean bareSchedule(List<String> ids) {
    return inMulti(
        jedis,
        t -> {
          t.hset("intervals", Maps.toMap(ids, id -> "3600000"));
          t.zadd("due", Maps.toMap(ids, id -> 1.7e12));
        });
  }

  private List<String> all(String prefix) {
    return IntStream.range(0, entries).mapToObj(i -> prefix + i).toList();
  }
}
