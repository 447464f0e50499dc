package dev.redisrecipes.benchmarks.social;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.social.Likes;
import dev.redisrecipes.social.Raffle;
import dev.redisrecipes.social.Users;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;

/** Every public call of the social recipes, beside the bare commands for the same work. */
public final class SocialCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    return Stream.of(
            new TimelinePairs(recipes, jedis, entries).pairs(),
            new ChatPairs(recipes, jedis, entries).pairs(),
            new BoardPairs(recipes, jedis, entries).pairs(),
            users(Users.of(recipes, "users"), jedis, entries),
            likes(Likes.of(recipes, "likes"), jedis, entries),
            raffle(recipes, jedis, entries))
        .flatMap(List::stream)
        .toList();
  }

  /** A name that no other call uses. */
  static String unique() {
    return Long.toString(ThreadLocalRandom.current().nextLong(), Character.MAX_RADIX);
  }

  /** Runs the writes that fill a structure on enough threads for the client to pipeline them. */
  static void fill(int count, IntConsumer write) {
    ForkJoinPool pool = new ForkJoinPool(32);
    pool.submit(() -> IntStream.range(0, count).parallel().forEach(write)).join();
    pool.shutdown();
  }

  /** There is a user for every ten entries. */
  private static List<Pair> users(Users users, UnifiedJedis jedis, int entries) {
    Map<String, String> profile = Map.of("city", "London");
    IntFunction<String> id = i -> "u" + i / 10;
    fill(entries / 10, i -> checkState(users.signUp("u" + i, "u" + i, profile).isPresent()));
    inPipeline(
        jedis,
        all ->
            IntStream.range(0, entries / 10)
                .forEach(
                    i -> {
                      all.hset("user:u" + i, Map.of("login", "u" + i, "city", "London"));
                      all.hset("logins", "u" + i, "u" + i);
                      all.zadd("users", 0, "u" + i);
                    }));
    IntFunction<List<String>> tenIds = i -> ten(i / 10, each -> "u" + each);
    return List.of(
        new Pair(
            "Users.signUp, remove",
            i -> users.remove(users.signUp(unique(), profile).orElseThrow().id()),
            "HSETNX, then HSET and ZADD in MULTI; HGET, then HDEL, DEL and ZREM in MULTI",
            i -> {
              String name = unique();
              return jedis.hsetnx("logins", name, name) == 1
                  && inMulti(
                      jedis,
                      all -> {
                        all.hset("user:" + name, Map.of("login", name, "city", "London"));
                        all.zadd("users", 0, name);
                      })
                  && jedis.hget("user:" + name, "login").equals(name)
                  && inMulti(
                      jedis,
                      all -> {
                        all.hdel("logins", name);
                        all.del("user:" + name);
                        all.zrem("users", name);
                      });
            }),
        new Pair(
            "Users.find",
            i -> users.find(id.apply(i)).isPresent(),
            "HGETALL",
            i -> !jedis.hgetAll("user:" + id.apply(i)).isEmpty()),
        new Pair(
            "Users.findAll",
            i -> users.findAll(tenIds.apply(i)).size() == 10,
            "10 HGETALL",
            i ->
                inPipeline(
                    jedis, all -> tenIds.apply(i).forEach(each -> all.hgetAll("user:" + each)))),
        new Pair(
            "Users.findByLogin",
            i -> users.findByLogin(id.apply(i)).isPresent(),
            "HGET, then HGETALL",
            i -> !jedis.hgetAll("user:" + jedis.hget("logins", id.apply(i))).isEmpty()),
        new Pair(
            "Users.list",
            i -> users.list(10).items().size() == 10,
            "ZRANGE, then 10 HGETALL",
            i -> {
              List<String> ids = jedis.zrange("users", 0, 9);
              return inPipeline(jedis, all -> ids.forEach(each -> all.hgetAll("user:" + each)));
            }),
        new Pair(
            "Users.editProfile",
            i -> users.editProfile(id.apply(i), profile).isPresent(),
            "HSET, HGETALL in MULTI",
            i ->
                inMulti(
                    jedis,
                    all -> {
                      all.hset("user:" + id.apply(i), profile);
                      all.hgetAll("user:" + id.apply(i));
                    })),
        new Pair(
            "Users.changeLogin",
            i -> users.changeLogin(id.apply(i), id.apply(i)),
            "HSETNX, then HSET",
            act(
                i -> {
                  jedis.hsetnx("logins", id.apply(i), id.apply(i));
                  jedis.hset("user:" + id.apply(i), "login", id.apply(i));
                })));
  }

  /** Each of ten users likes every item, and there is an item for every ten entries. */
  private static List<Pair> likes(Likes likes, UnifiedJedis jedis, int entries) {
    List<String> items = IntStream.range(0, entries / 10).mapToObj(i -> "i" + i).toList();
    IntFunction<String> user = i -> "u" + i % 10;
    IntFunction<String> item = i -> "i" + i / 10;
    IntFunction<List<String>> page = i -> ten(i / 10, items::get);
    BiPredicate<String, List<String>> bareLike =
        (who, what) ->
            inMulti(
                jedis,
                all ->
                    what.forEach(
                        each -> {
                          all.zadd("liked:" + who, 1, each);
                          all.zadd("likers:" + each, 1, who);
                        }));
    BiPredicate<String, List<String>> bareUnlike =
        (who, what) ->
            inMulti(
                jedis,
                all ->
                    what.forEach(
                        each -> {
                          all.zrem("liked:" + who, each);
                          all.zrem("likers:" + each, who);
                        }));
    fill(
        10,
        i ->
            checkState(
                likes.likeAll(user.apply(i), items) > 0 && bareLike.test(user.apply(i), items)));
    return List.of(
        new Pair(
            "Likes.like, unlike",
            i -> {
              String who = unique();
              return likes.like(who, item.apply(i)) && likes.unlike(who, item.apply(i));
            },
            "2 ZADD in MULTI; 2 ZREM in MULTI",
            i -> {
              String who = unique();
              return bareLike.and(bareUnlike).test(who, List.of(item.apply(i)));
            }),
        new Pair(
            "Likes.likeAll, unlikeAll",
            i -> {
              String who = unique();
              return likes.likeAll(who, page.apply(i)) == likes.unlikeAll(who, page.apply(i));
            },
            "20 ZADD in MULTI; 20 ZREM in MULTI",
            i -> bareLike.and(bareUnlike).test(unique(), page.apply(i))),
        new Pair(
            "Likes.hasLiked",
            i -> likes.hasLiked(user.apply(i), item.apply(i)),
            "ZSCORE",
            i -> jedis.zscore("liked:" + user.apply(i), item.apply(i)) != null),
        new Pair(
            "Likes.likedAmong",
            i -> likes.likedAmong(user.apply(i), page.apply(i)).size() == 10,
            "ZMSCORE",
            i ->
                jedis.zmscore("liked:" + user.apply(i), page.apply(i).toArray(String[]::new)).size()
                    == 10),
        new Pair(
            "Likes.count",
            i -> likes.count(item.apply(i)) == 10,
            "ZCARD",
            i -> jedis.zcard("likers:" + item.apply(i)) == 10),
        new Pair(
            "Likes.counts",
            i -> likes.counts(page.apply(i)).size() == 10,
            "10 ZCARD",
            i ->
                inPipeline(
                    jedis, all -> page.apply(i).forEach(each -> all.zcard("likers:" + each)))),
        new Pair(
            "Likes.countLikedBy",
            i -> likes.countLikedBy(user.apply(i)) > 0,
            "ZCARD",
            i -> jedis.zcard("liked:" + user.apply(i)) > 0),
        new Pair(
            "Likes.whoLiked",
            i -> likes.whoLiked(item.apply(i), 10).items().size() == 10,
            "ZREVRANGE",
            i -> jedis.zrevrange("likers:" + item.apply(i), 0, 9).size() == 10),
        new Pair(
            "Likes.likedBy",
            i -> likes.likedBy(user.apply(i), 10).items().size() == 10,
            "ZREVRANGE",
            i -> jedis.zrevrange("liked:" + user.apply(i), 0, 9).size() == 10));
  }

  private static List<Pair> raffle(Recipes recipes, UnifiedJedis jedis, int entries) {
    Raffle raffle = Raffle.of(recipes, "raffle");
    List<String> entrants = IntStream.range(0, entries).mapToObj(i -> "e" + i).toList();
    raffle.enterAll(entrants);
    jedis.sadd("entrants", entrants.toArray(String[]::new));
    List<String> gold = raffle.draw("gold", 10);
    gold.forEach(
        winner -> {
          jedis.rpush("gold", winner);
          jedis.hset("prizes", winner, "gold");
        });
    return List.of(
        new Pair(
            "Raffle.enter",
            i -> raffle.enter(unique()),
            "SADD",
            i -> jedis.sadd("entrants", unique()) == 1),
        new Pair(
            "Raffle.enterAll, draw, delete",
            i -> {
              Raffle own = Raffle.of(recipes, unique());
              own.enterAll(ten(i, entrants::get));
              boolean drawn = own.draw("gold", 3).size() == 3;
              own.delete();
              return drawn;
            },
            "SADD; SPOP, then RPUSH; DEL",
            i -> {
              String own = unique();
              jedis.sadd(own, ten(i, entrants::get).toArray(String[]::new));
              jedis.rpush(own + ":gold", jedis.spop(own, 3).toArray(String[]::new));
              return jedis.del(own, own + ":gold") == 2;
            }),
        new Pair(
            "Raffle.hasEntered",
            i -> raffle.hasEntered("e" + i),
            "SISMEMBER",
            i -> jedis.sismember("entrants", "e" + i)),
        new Pair(
            "Raffle.entrantCount",
            i -> raffle.entrantCount() > 0,
            "SCARD",
            i -> jedis.scard("entrants") > 0),
        new Pair(
            "Raffle.entrants",
            i -> raffle.entrants(10).items().size() == 10,
            "SSCAN",
            act(i -> jedis.sscan("entrants", "0"))),
        new Pair(
            "Raffle.winners",
            i -> raffle.winners("gold").orElseThrow().equals(gold),
            "LRANGE",
            i -> jedis.lrange("gold", 0, -1).equals(gold)),
        new Pair(
            "Raffle.prizeOf",
            i -> raffle.prizeOf(gold.get(i % 10)).isPresent(),
            "HGET",
            i -> jedis.hget("prizes", gold.get(i % 10)) != null));
  }
}
