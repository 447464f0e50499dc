package dev.redisrecipes.benchmarks.social;

import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.benchmarks.MainCalls.inMulti;
import static dev.redisrecipes.benchmarks.MainCalls.inPipeline;
import static dev.redisrecipes.benchmarks.MainCalls.ten;
import static dev.redisrecipes.benchmarks.social.SocialCalls.unique;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import dev.redisrecipes.social.ArticleBoard;
import dev.redisrecipes.social.ArticleList;
import dev.redisrecipes.social.NewArticle;
import dev.redisrecipes.social.Vote;
import dev.redisrecipes.social.VoteResult;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.UnifiedJedis;

/** An article for every ten entries. */
final class BoardPairs {
  private static final String TITLE = "A title of a usual length for a link";
  private static final String LINK = "https://example.com/a/link";

  private final ArticleBoard board;
  private final UnifiedJedis jedis;

  BoardPairs(Recipes recipes, UnifiedJedis jedis, int entries) {
    this.board = ArticleBoard.of(recipes, "board");
    this.jedis = jedis;
    SocialCalls.fill(
        entries / 10,
        i -> {
          board.post(NewArticle.of("ada", TITLE, LINK).withId("a" + i));
          checkState(barePost("a" + i));
        });
  }

  List<Pair> pairs() {
    return List.of(
        new Pair(
            "ArticleBoard.post, delete",
            i -> board.delete(board.post("ada", TITLE, LINK).id()),
            "2 HSET and 2 ZADD in MULTI; DEL and 2 ZREM in MULTI",
            i -> {
              String id = unique();
              return barePost(id)
                  && inMulti(
                      jedis,
                      all -> {
                        all.del(id, "votes:" + id);
                        all.zrem("by-score", id);
                        all.zrem("by-time", id);
                      });
            }),
        new Pair(
            "ArticleBoard.vote",
            i -> board.vote(unique(), id(i), Vote.UP) == VoteResult.COUNTED,
            "ZSCORE, then HSET, then ZINCRBY and HINCRBY in MULTI",
            i ->
                jedis.zscore("by-time", id(i)) != null
                    && jedis.hset("votes:" + id(i), unique(), "1") == 1
                    && inMulti(
                        jedis,
                        all -> {
                          all.zincrby("by-score", 432, id(i));
                          all.hincrBy(id(i), "votes", 1);
                        })),
        new Pair(
            "ArticleBoard.addToGroup, removeFromGroup",
            i -> {
              String group = unique();
              return board.addToGroup(id(i), group) && board.removeFromGroup(id(i), group);
            },
            "SADD; SREM",
            i -> {
              String group = unique();
              return jedis.sadd(group, id(i)) == jedis.srem(group, id(i));
            }),
        new Pair(
            "ArticleBoard.voteOf",
            i -> board.voteOf("ada", id(i)) == Vote.UP,
            "HGET",
            i -> jedis.hget("votes:" + id(i), "ada") != null),
        new Pair(
            "ArticleBoard.votesOf",
            i -> board.votesOf("ada", page(i)).size() == 10,
            "10 HGET",
            i -> inPipeline(jedis, all -> page(i).forEach(id -> all.hget("votes:" + id, "ada")))),
        new Pair(
            "ArticleBoard.get",
            i -> board.get(id(i)).isPresent(),
            "HGETALL",
            i -> !jedis.hgetAll(id(i)).isEmpty()),
        new Pair(
            "ArticleBoard.getAll",
            i -> board.getAll(page(i)).size() == 10,
            "10 HGETALL",
            i -> read(page(i))),
        new Pair(
            "ArticleBoard.list",
            i -> board.list(ArticleList.byScore(), 10).items().size() == 10,
            "ZREVRANGE, then 10 HGETALL",
            i -> read(jedis.zrevrange("by-score", 0, 9))),
        new Pair(
            "ArticleBoard.count",
            i -> board.count(ArticleList.byTime()) > 0,
            "ZCARD",
            i -> jedis.zcard("by-time") > 0));
  }

  private static String id(int entry) {
    return "a" + entry / 10;
  }

  private static List<String> page(int entry) {
    return ten(entry / 10, each -> "a" + each);
  }

  private boolean read(List<String> ids) {
    return inPipeline(jedis, all -> ids.forEach(all::hgetAll));
  }

  private boolean barePost(String id) {
    double now = System.currentTimeMillis() / 1000.0;
    return inMulti(
        jedis,
        all -> {
          all.hset(
              id,
              Map.of(
                  "author", "ada", "title", TITLE, "link", LINK, "time", "" + now, "votes", "1"));
          all.hset("votes:" + id, "ada", "1");
          all.zadd("by-score", now + 432, id);
          all.zadd("by-time", now, id);
        });
  }
}
