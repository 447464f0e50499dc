package dev.redisrecipes.benchmarks.storage;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.records.RecentItems;
import dev.redisrecipes.records.RecordStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.UnifiedJedis;

/** The main calls of the record store and the recent items. */
public final class RecordCalls extends MainCalls {
  private record User(String login, String city, long visits) {}

  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) throws Exception {
    RecordStore<User> users = RecordStore.of(recipes, "users", User.class);
    RecentItems recent = RecentItems.of(recipes, "viewed");
    User ada = new User("ada", "London", 3);
    OnEntry put = i -> users.put("user" + i, ada) > 0;
    OnEntry barePut =
        i -> {
          try (AbstractTransaction both = jedis.multi()) {
            both.hset(
                "user" + i,
                Map.of(
                    "login",
                    ada.login(),
                    "city",
                    ada.city(),
                    "visits",
                    Long.toString(ada.visits())));
            both.zadd("users", 0, "user" + i);
            return both.exec().size() == 2;
          }
        };
    for (int i = 0; i < entries; i++) {
      checkState(put.run(i) && barePut.run(i));
    }
    return List.of(
        new Pair(
            "RecordStore.get",
            i -> users.get("user" + i).equals(Optional.of(ada)),
            "HGETALL",
            i -> jedis.hgetAll("user" + i).size() == 3),
        new Pair("RecordStore.put", put, "HSET, ZADD in MULTI", barePut),
        new Pair(
            "RecentItems.add",
            i -> {
              recent.add("owner" + i / 100, "item" + i);
              return true;
            },
            "LREM, LPUSH, LTRIM in MULTI",
            i -> {
              try (AbstractTransaction all = jedis.multi()) {
                all.lrem("owner" + i / 100, 1, "item" + i);
                all.lpush("owner" + i / 100, "item" + i);
                all.ltrim("owner" + i / 100, 0, 99);
                return all.exec().size() == 3;
              }
            }));
  }
}
