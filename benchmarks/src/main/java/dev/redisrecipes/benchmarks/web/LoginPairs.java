package dev.redisrecipes.benchmarks.web;

import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.benchmarks.MainCalls.act;
import static dev.redisrecipes.benchmarks.MainCalls.inMulti;
import static dev.redisrecipes.benchmarks.MainCalls.inPipeline;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import dev.redisrecipes.web.Login;
import dev.redisrecipes.web.SessionStore;
import dev.redisrecipes.web.SessionStore.Started;
import dev.redisrecipes.web.ShoppingCart;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import redis.clients.jedis.PipeliningBase;
import redis.clients.jedis.UnifiedJedis;

/**
 * Logins and carts. The bare side also hashes its tokens, and indexes logins by user and idle time.
 */
record LoginPairs(Recipes recipes, UnifiedJedis jedis, int entries) {
  private static final long IDLE = Duration.ofHours(1).toMillis();
  private static final Map<String, String> ATTRIBUTES = Map.of("role", "member", "language", "en");
  private static final AtomicLong SERIAL = new AtomicLong();

  List<Pair> pairs() throws InterruptedException, ExecutionException {
    SessionStore sessions =
        SessionStore.builder(recipes, "web").idleTimeout(Duration.ofMillis(IDLE)).build();
    ShoppingCart carts = ShoppingCart.of(recipes, "shop");
    Started[] logins = new Started[entries];
    WebCalls.fill(
        entries,
        i -> {
          logins[i] = sessions.start("user" + i / 2, ATTRIBUTES);
          if (i < entries / 10) {
            for (int line = 0; line < 5; line++) {
              carts.ofUser("user" + i).set("item" + line, 1);
              sessions.view(logins[i].login().id(), "item" + line);
            }
          }
        });
    inPipeline(
        jedis,
        p -> {
          for (int i = 0; i < entries; i++) {
            start(p, "user" + i / 2, logins[i].token());
            for (int line = 0; line < 5 && i < entries / 10; line++) {
              p.hset("cart" + i, "item" + line, "1");
              p.lpush("viewed" + i, "item" + line);
            }
          }
        });
    return Stream.of(uses(sessions, logins), lives(sessions), carts(sessions, carts))
        .flatMap(List::stream)
        .toList();
  }

  private List<Pair> uses(SessionStore sessions, Started[] logins) {
    IntFunction<String> id = i -> logins[i].login().id();
    return List.of(
        new Pair(
            "SessionStore.find",
            i -> sessions.find(logins[i].token()).isPresent(),
            "HGETALL, PEXPIRE, ZADD in MULTI",
            i -> {
              String key = keyOf(logins[i].token());
              return inMulti(
                  jedis,
                  t -> {
                    t.hgetAll(key);
                    t.pexpire(key, IDLE);
                    t.zadd("idle", (double) System.currentTimeMillis(), key);
                  });
            }),
        new Pair(
            "SessionStore.list",
            i -> sessions.list("user" + i / 2, 20).items().size() == 2,
            "ZREVRANGE; HGETALLs, pipelined",
            i -> {
              List<String> keys = jedis.zrevrange("logins:user" + i / 2, 0, 20);
              return keys.size() == 2 && inPipeline(jedis, p -> keys.forEach(p::hgetAll));
            }),
        new Pair(
            "SessionStore.setAttribute, removeAttribute",
            act(
                i -> {
                  sessions.setAttribute(id.apply(i), "theme", "dark");
                  sessions.removeAttribute(id.apply(i), "theme");
                }),
            "EXISTS; HSET; HDEL",
            i -> {
              String key = keyOf(logins[i].token());
              return jedis.exists(key)
                  && jedis.hset(key, "theme", "dark") + jedis.hdel(key, "theme") >= 0;
            }),
        new Pair(
            "SessionStore.setAttributes",
            act(i -> sessions.setAttributes(id.apply(i), ATTRIBUTES)),
            "EXISTS; HSET",
            i -> {
              String key = keyOf(logins[i].token());
              return jedis.exists(key) && jedis.hset(key, ATTRIBUTES) == 0;
            }),
        new Pair(
            "SessionStore.view",
            act(i -> sessions.view(id.apply(i / 10), "item" + i % 5)),
            "LREM, LPUSH, LTRIM, PEXPIRE in MULTI",
            i ->
                inMulti(
                    jedis,
                    t -> {
                      t.lrem("viewed" + i / 10, 1, "item" + i % 5);
                      t.lpush("viewed" + i / 10, "item" + i % 5);
                      t.ltrim("viewed" + i / 10, 0, 24);
                      t.pexpire("viewed" + i / 10, IDLE);
                    })),
        new Pair(
            "SessionStore.recentlyViewed",
            i -> sessions.recentlyViewed(id.apply(i / 10)).size() == 5,
            "LRANGE",
            i -> jedis.lrange("viewed" + i / 10, 0, -1).size() == 5));
  }

  private List<Pair> lives(SessionStore sessions) {
    return List.of(
        new Pair(
            "SessionStore.start, logOut",
            i -> sessions.logOut(sessions.start(newUser(), ATTRIBUTES).token()),
            "HSET, PEXPIRE, 2 ZADD in MULTI; HGET; DEL, 2 ZREM in MULTI",
            i -> end(start(newUser()))),
        new Pair(
            "SessionStore.startGuest, rotate, end",
            i -> {
              Started guest = sessions.startGuest();
              return sessions.rotate(guest.token()).isPresent() && sessions.end(guest.login().id());
            },
            "the same, with RENAME, 2 ZREM, 2 ZADD in MULTI between",
            i -> {
              String user = newUser();
              String old = start(user);
              String next = keyOf(UUID.randomUUID().toString());
              return inMulti(
                      jedis,
                      t -> {
                        t.rename(old, next);
                        for (String index : List.of("idle", "logins:" + user)) {
                          t.zadd(index, (double) System.currentTimeMillis(), next);
                          t.zrem(index, old);
                        }
                      })
                  && end(next);
            }),
        new Pair(
            "SessionStore.start, endOthers, endAll",
            i -> {
              String user = newUser();
              return sessions.endOthers(sessions.start(user, ATTRIBUTES).login())
                      + sessions.endAll(user)
                  == 1;
            },
            "the start; ZRANGE; ZRANGE; DEL, 2 ZREM in MULTI",
            i -> {
              String user = newUser();
              String key = start(user);
              return jedis.zrange("logins:" + user, 0, -1).equals(List.of(key))
                  && end(jedis.zrange("logins:" + user, 0, -1).get(0), user);
            }));
  }

  private List<Pair> carts(SessionStore sessions, ShoppingCart carts) {
    IntFunction<ShoppingCart.Cart> cart = i -> carts.ofUser("user" + i / 10);
    List<Login> guests = Stream.generate(() -> sessions.startGuest().login()).limit(500).toList();
    return List.of(
        new Pair(
            "ShoppingCart.items",
            i -> cart.apply(i).items().size() >= 5,
            "HGETALL",
            i -> jedis.hgetAll("cart" + i / 10).size() >= 5),
        new Pair(
            "ShoppingCart.count",
            i -> cart.apply(i).count() >= 5,
            "HVALS",
            i -> jedis.hvals("cart" + i / 10).size() >= 5),
        new Pair(
            "ShoppingCart.add",
            i -> cart.apply(i).add("item" + i % 5, 1) > 1,
            "HINCRBY, PEXPIRE in MULTI",
            i -> add("cart" + i / 10, Map.of("item" + i % 5, "1"))),
        new Pair(
            "ShoppingCart.set, remove",
            act(
                i -> {
                  cart.apply(i).set("more", 2);
                  cart.apply(i).remove("more");
                }),
            "HSET, PEXPIRE in MULTI; HDEL",
            i ->
                inMulti(
                        jedis,
                        t -> {
                          t.hset("cart" + i / 10, "more", "2");
                          t.pexpire("cart" + i / 10, IDLE);
                        })
                    && jedis.hdel("cart" + i / 10, "more") >= 0),
        new Pair(
            "ShoppingCart.add, merge, clear",
            act(
                i -> {
                  Login guest = guests.get(i % guests.size());
                  carts.ofLogin(sessions, guest).add("item", 1);
                  carts.merge(sessions, guest, "buyer" + i);
                  carts.ofUser("buyer" + i).clear();
                }),
            "the add; HGETALL; the add; DEL; DEL",
            i ->
                add("guest" + i, Map.of("item", "1"))
                    && add("buyer" + i, jedis.hgetAll("guest" + i))
                    && jedis.del("guest" + i) + jedis.del("buyer" + i) >= 0));
  }

  private boolean add(String cart, Map<String, String> lines) {
    return inMulti(
        jedis,
        t -> {
          lines.forEach((item, quantity) -> t.hincrBy(cart, item, Long.parseLong(quantity)));
          t.pexpire(cart, IDLE);
        });
  }

  private String start(String user) {
    String token = UUID.randomUUID().toString();
    checkState(inMulti(jedis, t -> start(t, user, token)));
    return keyOf(token);
  }

  private static void start(PipeliningBase commands, String user, String token) {
    String key = keyOf(token);
    commands.hset(key, Map.of("user", user, "role", "member", "language", "en"));
    commands.pexpire(key, IDLE);
    commands.zadd("idle", (double) System.currentTimeMillis(), key);
    commands.zadd("logins:" + user, (double) System.currentTimeMillis(), key);
  }

  private boolean end(String key) {
    return end(key, jedis.hget(key, "user"));
  }

  private boolean end(String key, String user) {
    return inMulti(
        jedis,
        t -> {
          t.del(key);
          t.zrem("idle", key);
          t.zrem("logins:" + user, key);
        });
  }

  private static String newUser() {
    return "new" + SERIAL.incrementAndGet();
  }

  private static String keyOf(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
