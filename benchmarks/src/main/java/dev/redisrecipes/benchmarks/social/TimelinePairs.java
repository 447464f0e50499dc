package dev.redisrecipes.benchmarks.social;

import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.benchmarks.MainCalls.act;
import static dev.redisrecipes.benchmarks.MainCalls.inMulti;
import static dev.redisrecipes.benchmarks.MainCalls.inPipeline;
import static dev.redisrecipes.benchmarks.MainCalls.ten;
import static dev.redisrecipes.benchmarks.social.SocialCalls.unique;

import com.google.common.collect.Lists;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import dev.redisrecipes.social.NewPost;
import dev.redisrecipes.social.Timelines;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.ZParams;

/** A user for every 20 entries, who has ten posts and follows the next ten users. */
final class TimelinePairs {
  private static final String TEXT = "x".repeat(100);

  private final Timelines timelines;
  private final UnifiedJedis jedis;
  private final int users;

  TimelinePairs(Recipes recipes, UnifiedJedis jedis, int entries) {
    this.timelines = Timelines.of(recipes, "timelines");
    this.jedis = jedis;
    this.users = entries / 20;
    SocialCalls.fill(
        users,
        i -> {
          timelines.postAll(
              Lists.transform(postsOf(i), id -> NewPost.of(user(i), TEXT).withId(id)));
          barePost(user(i), postsOf(i));
        });
    SocialCalls.fill(
        users,
        i -> {
          timelines.followAll(Map.of(user(i), followedBy(i)));
          bareFollow(user(i), followedBy(i));
        });
  }

  List<Pair> pairs() {
    return List.of(
        new Pair(
            "Timelines.follow, unfollow",
            i -> {
              String fan = unique();
              return timelines.follow(fan, user(i)) && timelines.unfollow(fan, user(i));
            },
            "2 ZADD and ZUNIONSTORE in MULTI; 2 ZREM and ZDIFFSTORE in MULTI",
            act(
                i -> {
                  String fan = unique();
                  bareFollow(fan, List.of(user(i)));
                  bareUnfollow(fan, List.of(user(i)));
                })),
        new Pair(
            "Timelines.followAll, erase",
            act(
                i -> {
                  String fan = unique();
                  timelines.followAll(Map.of(fan, followedBy(i)));
                  timelines.erase(fan);
                }),
            "the same for ten users, with a ZRANGE between",
            act(
                i -> {
                  String fan = unique();
                  bareFollow(fan, followedBy(i));
                  bareUnfollow(fan, jedis.zrange("following:" + fan, 0, -1));
                })),
        new Pair(
            "Timelines.post, delete",
            i -> timelines.delete(user(i), timelines.post(user(i), TEXT).id()),
            "for each: ZRANGE, then the post, the profile and ten homes in MULTI",
            i -> {
              String id = unique();
              barePost(user(i), List.of(id));
              return bareDelete(user(i), id);
            }),
        new Pair(
            "Timelines.postAll",
            i -> {
              String author = unique();
              return timelines.postAll(ten(i, each -> NewPost.of(author, TEXT))).size() == 10;
            },
            "ZRANGE, then 10 SET and ZADD in MULTI",
            act(i -> barePost(unique(), ten(i, each -> unique())))),
        new Pair(
            "Timelines.get",
            i -> timelines.get(postsOf(i).get(0)).isPresent(),
            "GET",
            i -> jedis.get(postsOf(i).get(0)) != null),
        new Pair(
            "Timelines.getAll",
            i -> timelines.getAll(postsOf(i)).size() == 10,
            "MGET",
            i -> read(postsOf(i))),
        new Pair(
            "Timelines.profile",
            i -> timelines.profile(user(i), 10).items().size() == 10,
            "ZREVRANGE, then MGET",
            i -> read(jedis.zrevrange("profile:" + user(i), 0, 9))),
        new Pair(
            "Timelines.home",
            i -> timelines.home(user(i), 10).items().size() == 10,
            "ZREVRANGE, then MGET",
            i -> read(jedis.zrevrange("home:" + user(i), 0, 9))),
        new Pair(
            "Timelines.isFollowing",
            i -> timelines.isFollowing(user(i), user(i + 1)),
            "ZSCORE",
            i -> jedis.zscore("following:" + user(i), user(i + 1)) != null),
        new Pair(
            "Timelines.followedAmong",
            i -> timelines.followedAmong(user(i), followedBy(i)).size() == 10,
            "ZMSCORE",
            i ->
                jedis.zmscore("following:" + user(i), followedBy(i).toArray(String[]::new)).size()
                    == 10),
        new Pair(
            "Timelines.following, followers",
            i ->
                timelines.following(user(i), 10).items().size()
                    == timelines.followers(user(i), 10).items().size(),
            "ZREVRANGE for each",
            i ->
                jedis.zrevrange("following:" + user(i), 0, 9).size()
                    == jedis.zrevrange("followers:" + user(i), 0, 9).size()),
        new Pair(
            "Timelines.followingCount, followerCount, postCount",
            i ->
                timelines.followingCount(user(i))
                        + timelines.followerCount(user(i))
                        + timelines.postCount(user(i))
                    == 30,
            "ZCARD for each",
            i ->
                jedis.zcard("following:" + user(i))
                        + jedis.zcard("followers:" + user(i))
                        + jedis.zcard("profile:" + user(i))
                    == 30),
        new Pair(
            "Timelines.followsInCommon",
            i -> timelines.followsInCommon(user(i), user(i + 5), 10).items().size() == 5,
            "ZINTER",
            i ->
                jedis
                        .zinter(new ZParams(), "following:" + user(i), "following:" + user(i + 5))
                        .size()
                    == 5),
        new Pair(
            "Timelines.followedWhoFollow",
            i -> timelines.followedWhoFollow(user(i), user(i + 6), 10).items().size() == 5,
            "ZINTER",
            i ->
                jedis
                        .zinter(new ZParams(), "following:" + user(i), "followers:" + user(i + 6))
                        .size()
                    == 5),
        new Pair(
            "Timelines.peopleYouMayKnow",
            i -> timelines.peopleYouMayKnow(user(i), 10).size() == 10,
            "ZRANGE, then 10 ZRANGE",
            i -> {
              List<String> followed = jedis.zrange("following:" + user(i), 0, -1);
              return inPipeline(
                  jedis, all -> followed.forEach(each -> all.zrange("following:" + each, 0, -1)));
            }));
  }

  private String user(int entry) {
    return "u" + entry % users;
  }

  private List<String> followedBy(int entry) {
    return ten(0, step -> user(entry + 1 + step));
  }

  private List<String> postsOf(int entry) {
    return ten(0, number -> user(entry) + "p" + number);
  }

  private boolean read(List<String> ids) {
    return !jedis.mget(ids.toArray(String[]::new)).contains(null);
  }

  private void bareFollow(String fan, List<String> authors) {
    checkState(
        inMulti(
            jedis,
            all ->
                authors.forEach(
                    author -> {
                      all.zadd("following:" + fan, 1, author);
                      all.zadd("followers:" + author, 1, fan);
                      all.zunionstore("home:" + fan, "home:" + fan, "profile:" + author);
                    })));
  }

  private void bareUnfollow(String fan, List<String> authors) {
    checkState(
        inMulti(
            jedis,
            all ->
                authors.forEach(
                    author -> {
                      all.zrem("following:" + fan, author);
                      all.zrem("followers:" + author, fan);
                      all.zdiffstore("home:" + fan, "home:" + fan, "profile:" + author);
                    })));
  }

  private void barePost(String author, List<String> ids) {
    List<String> followers = jedis.zrange("followers:" + author, 0, -1);
    double time = (double) System.currentTimeMillis();
    checkState(
        inMulti(
            jedis,
            all ->
                ids.forEach(
                    id -> {
                      all.set(id, author + " " + TEXT);
                      all.zadd("profile:" + author, time, id);
                      followers.forEach(follower -> all.zadd("home:" + follower, time, id));
                    })));
  }

  private boolean bareDelete(String author, String id) {
    List<String> followers = jedis.zrange("followers:" + author, 0, -1);
    return inMulti(
        jedis,
        all -> {
          all.del(id);
          all.zrem("profile:" + author, id);
          followers.forEach(follower -> all.zrem("home:" + follower, id));
        });
  }
}
