package dev.redisrecipes.benchmarks.storage;

import com.google.common.collect.Maps;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.records.RecentItems;
import dev.redisrecipes.records.RecordStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.PipeliningBase;
import redis.clients.jedis.UnifiedJedis;

/** The calls of the record store and the recent items. */
public final class RecordCalls extends MainCalls {
  private record User(String login, String city, long visits) {}

  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    return Stream.concat(recordCalls(recipes, jedis, entries), recentCalls(recipes, jedis, entries))
        .toList();
  }

  private static Stream<Pair> recordCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    RecordStore<User> users = RecordStore.of(recipes, "users", User.class);
    RecordStore<User> logins =
        RecordStore.builder(recipes, "logins", User.class).unique("login").build();
    List<String> ids = IntStream.range(0, entries).mapToObj(i -> "user" + i).toList();
    Map<String, User> all = Maps.toMap(ids, RecordCalls::user);
    users.putAll(all);
    logins.putAll(all);
    inPipeline(jedis, each -> ids.forEach(id -> put(each, id)));
    jedis.hset("logins", Maps.toMap(ids, id -> id));
    IntFunction<List<String>> some = i -> ten(i, ids::get);
    return Stream.of(
        new Pair(
            "RecordStore.get",
            i -> users.get(ids.get(i)).isPresent(),
            "HGETALL",
            i -> jedis.hgetAll(ids.get(i)).size() == 3),
        new Pair(
            "RecordStore.getAll",
            i -> users.getAll(some.apply(i)).size() == 10,
            "ten HGETALL",
            i -> inPipeline(jedis, each -> some.apply(i).forEach(each::hgetAll))),
        new Pair(
            "RecordStore.contains",
            i -> users.contains(ids.get(i)),
            "EXISTS",
            i -> jedis.exists(ids.get(i))),
        new Pair(
            "RecordStore.getField",
            i -> users.getField(ids.get(i), "city", String.class).isPresent(),
            "HGET",
            i -> jedis.hget(ids.get(i), "city") != null),
        new Pair(
            "RecordStore.findBy",
            i -> logins.findBy("login", ids.get(i)).isPresent(),
            "HGET; HGETALL",
            i -> jedis.hgetAll(jedis.hget("logins", ids.get(i))).size() == 3),
        new Pair(
            "RecordStore.list",
            i -> users.list(20).items().size() == 20,
            "ZRANGE; twenty HGETALL",
            i -> {
              List<String> page = jedis.zrange("users", 0, 19);
              return inPipeline(jedis, each -> page.forEach(each::hgetAll));
            }),
        new Pair(
            "RecordStore.put",
            i -> users.put(ids.get(i), user(ids.get(i))) > 0,
            "HSET, ZADD",
            i -> inMulti(jedis, each -> put(each, ids.get(i)))),
        new Pair(
            "RecordStore.putAll",
            act(i -> users.putAll(Maps.toMap(some.apply(i), RecordCalls::user))),
            "ten HSET, ZADD",
            i -> inMulti(jedis, each -> some.apply(i).forEach(id -> put(each, id)))),
        new Pair(
            "RecordStore.setField",
            i -> users.setField(ids.get(i), "city", "Paris"),
            "HSET",
            i -> jedis.hset(ids.get(i), "city", "Paris") == 0),
        new Pair(
            "RecordStore.increment",
            i -> users.increment(ids.get(i), "visits", 1).isPresent(),
            "HINCRBY",
            i -> jedis.hincrBy(ids.get(i), "visits", 1) > 0),
        new Pair(
            "RecordStore.update",
            i -> users.update(ids.get(i), user -> user).isPresent(),
            "HGETALL; HSET",
            i -> jedis.hset(ids.get(i), jedis.hgetAll(ids.get(i))) == 0),
        new Pair(
            "RecordStore.expire",
            i -> users.expire(ids.get(i), Duration.ofDays(1)),
            "EXPIRE",
            i -> jedis.expire(ids.get(i), 86_400) == 1),
        new Pair(
            "RecordStore.putIfAbsent, remove",
            act(
                i -> {
                  users.putIfAbsent("guest" + i, user("guest"));
                  users.remove("guest" + i);
                }),
            "HSET, ZADD; DEL, ZREM",
            i ->
                inMulti(jedis, each -> put(each, "guest" + i))
                    && inMulti(
                        jedis,
                        each -> {
                          each.del("guest" + i);
                          each.zrem("users", "guest" + i);
                        })));
  }

  private static Stream<Pair> recentCalls(Recipes recipes, UnifiedJedis jedis, int entries) {
    RecentItems recent = RecentItems.of(recipes, "viewed");
    IntFunction<String> owner = i -> "owner" + i / 100;
    for (int first = 0; first < entries; first += 100) {
      List<String> items = IntStream.range(first, first + 100).mapToObj(i -> "item" + i).toList();
      recent.addAll(owner.apply(first), items);
      jedis.lpush(owner.apply(first), words(items));
    }
    return Stream.of(
        new Pair(
            "RecentItems.add",
            act(i -> recent.add(owner.apply(i), "item" + i)),
            "LREM, LPUSH, LTRIM",
            i -> addRecent(jedis, owner.apply(i), List.of("item" + i))),
        new Pair(
            "RecentItems.addAll",
            act(i -> recent.addAll(owner.apply(i), ten(i, each -> "item" + each))),
            "ten LREM, LPUSH, LTRIM",
            i -> addRecent(jedis, owner.apply(i), ten(i, each -> "item" + each))),
        new Pair(
            "RecentItems.get",
            i -> recent.get(owner.apply(i)).size() == 100,
            "LRANGE",
            i -> jedis.lrange(owner.apply(i), 0, -1).size() == 100),
        new Pair(
            "RecentItems.startingWith",
            i -> !recent.startingWith(owner.apply(i), "Item" + i).isEmpty(),
            "LRANGE",
            i -> {
              String prefix = "Item" + i;
              return jedis.lrange(owner.apply(i), 0, -1).stream()
                      .filter(item -> item.regionMatches(true, 0, prefix, 0, prefix.length()))
                      .count()
                  > 0;
            }),
        new Pair(
            "RecentItems.remove",
            i -> !recent.remove(owner.apply(i), "none"),
            "LREM",
            i -> jedis.lrem(owner.apply(i), 1, "none") == 0),
        new Pair(
            "RecentItems.expire",
            i -> recent.expire(owner.apply(i), Duration.ofDays(1)),
            "EXPIRE",
            i -> jedis.expire(owner.apply(i), 86_400) == 1),
        new Pair(
            "RecentItems.clear",
            act(i -> recent.clear("guest" + i)),
            "DEL",
            i -> jedis.del("guest" + i) == 0));
  }

  private static User user(String id) {
    return new User(id, "London", 3);
  }

  private static void put(PipeliningBase commands, String id) {
    commands.hset(id, Map.of("login", id, "city", "London", "visits", "3"));
    commands.zadd("users", 0, id);
  }

  private static boolean addRecent(UnifiedJedis jedis, String owner, List<String> items) {
    return inMulti(
        jedis,
        all -> {
          items.forEach(item -> all.lrem(owner, 1, item));
          all.lpush(owner, words(items));
          all.ltrim(owner, 0, 99);
        });
  }
}
