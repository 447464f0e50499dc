package dev.redisrecipes.benchmarks.social;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.social.Post;
import dev.redisrecipes.social.Timelines;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;

/**
 * Posting to 1,000 followers and reading pages of 20, against the textbook's sorted set for each
 * user. Everybody follows the same 20 authors, and every home timeline is full.
 */
public final class Timeline implements Scenario {
  private static final String TEXT = "x".repeat(100);
  private static final int AUTHORS = 20;
  private static final int FOLLOWERS = 1000;
  private static final int HOME_SIZE = 1000;
  private static final int PAGE = 20;

  private static final class Textbook {
    private final UnifiedJedis jedis;
    private final AtomicLong ids = new AtomicLong();

    Textbook(UnifiedJedis jedis) {
      this.jedis = jedis;
    }

    void post(String author) {
      String id = Long.toString(ids.incrementAndGet());
      long time = System.currentTimeMillis();
      Response<List<String>> followers;
      try (AbstractPipeline pipeline = jedis.pipelined()) {
        pipeline.hset(
            "post:" + id, Map.of("author", author, "time", Long.toString(time), "text", TEXT));
        pipeline.zadd("profile:" + author, (double) time, id);
        followers = pipeline.zrange("followers:" + author, 0, FOLLOWERS - 1);
      }
      try (AbstractTransaction all = jedis.multi()) {
        for (String follower : followers.get()) {
          all.zadd("home:" + follower, (double) time, id);
          all.zremrangeByRank("home:" + follower, 0, -HOME_SIZE - 1);
        }
        checkState(all.exec().size() == 2 * FOLLOWERS);
      }
    }

    List<Map<String, String>> page(String timeline) {
      List<String> ids = jedis.zrevrange(timeline, 0, PAGE - 1);
      List<Response<Map<String, String>>> posts = new ArrayList<>();
      try (AbstractPipeline pipeline = jedis.pipelined()) {
        ids.forEach(id -> posts.add(pipeline.hgetAll("post:" + id)));
      }
      return posts.stream().map(Response::get).filter(post -> !post.isEmpty()).toList();
    }
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    Timelines timelines = Timelines.of(bench.recipes(), "main");
    UnifiedJedis jedis = bench.jedis(64);
    Textbook textbook = new Textbook(jedis);
    List<String> authors = IntStream.range(0, AUTHORS).mapToObj(i -> "author" + i).toList();
    List<String> users = IntStream.range(0, FOLLOWERS).mapToObj(i -> "user" + i).toList();
    timelines.followAll(users.stream().collect(Collectors.toMap(user -> user, user -> authors)));
    authors.forEach(
        author ->
            jedis.zadd(
                "followers:" + author,
                users.stream().collect(Collectors.toMap(user -> user, user -> 0.0))));

    Consumer<String> ourPost = author -> timelines.post(author, TEXT);
    System.out.printf(
        Locale.ROOT,
        "Bytes for an entry of a home timeline: %.0f, and in the textbook %.0f%n",
        fill(bench, authors, ourPost),
        fill(bench, authors, textbook::post));
    for (int threads : List.of(1, 8)) {
      bench.race(
          "post, threads: " + threads,
          threads,
          new Contender("Recipes", thread -> () -> ourPost.accept(any(authors))),
          new Contender("textbook", thread -> () -> textbook.post(any(authors))));
    }
    Post last = timelines.post("author0", TEXT);
    checkState(users.stream().allMatch(user -> timelines.home(user, 1).items().contains(last)));
    for (int threads : List.of(1, 64)) {
      bench.race(
          "home page, threads: " + threads,
          threads,
          Chat.reading("Recipes", thread -> timelines.home(any(users), PAGE).items()),
          Chat.reading("textbook", thread -> textbook.page("home:" + any(users))));
    }

    timelines.followAll(
        IntStream.range(0, bench.isQuick() ? 50_000 : 1_000_000)
            .boxed()
            .collect(Collectors.toMap(i -> "fan" + i, i -> List.of("star"))));
    bench.race(
        "post by a popular author",
        1,
        new Contender(
            "to " + timelines.followerCount("star"), thread -> () -> ourPost.accept("star")),
        new Contender("to " + FOLLOWERS, thread -> () -> ourPost.accept(any(authors))));
    checkState(timelines.home("fan0", PAGE).items().size() == PAGE);
  }

  /** Fills every home timeline, and returns the bytes that an entry takes. */
  private static double fill(Bench bench, List<String> authors, Consumer<String> post) {
    double before = bench.info("memory", "used_memory");
    IntStream.range(0, HOME_SIZE).forEach(i -> post.accept(any(authors)));
    return (bench.info("memory", "used_memory") - before) / FOLLOWERS / HOME_SIZE;
  }

  private static String any(List<String> names) {
    return names.get(ThreadLocalRandom.current().nextInt(names.size()));
  }
}
