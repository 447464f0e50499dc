package dev.redisrecipes.benchmarks.search;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.Response;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.params.ZParams;

/** The hand-written recipes, pipelined wherever they allow it. */
final class Textbook {
  private Textbook() {}

  /**
   * A set of ids for each word, and one sorted set to order by. Each thousand documents share their
   * commands.
   */
  static void load(
      Jedis jedis, int count, IntFunction<Collection<String>> words, IntUnaryOperator sortKey) {
    try (Pipeline pipeline = jedis.pipelined()) {
      for (int from = 0; from < count; from += 1000) {
        Map<String, List<String>> ids = new HashMap<>();
        Map<String, Double> order = new HashMap<>();
        for (int id = from; id < Math.min(count, from + 1000); id++) {
          String member = Integer.toString(id);
          words
              .apply(id)
              .forEach(word -> ids.computeIfAbsent(word, ignored -> new ArrayList<>()).add(member));
          order.put(member, (double) sortKey.applyAsInt(id));
        }
        ids.forEach((word, members) -> pipeline.sadd(key(word), members.toArray(String[]::new)));
        pipeline.zadd("order", order);
        pipeline.sync();
      }
    }
  }

  static long search(Jedis jedis, List<String> words) {
    try (Pipeline pipeline = jedis.pipelined()) {
      Response<Long> total = rank(pipeline, words);
      pipeline.zrevrange("ranked", 0, 19);
      pipeline.unlink("found", "ranked");
      pipeline.sync();
      return total.get();
    }
  }

  /**
   * The cheapest twenty in a range of prices, with a count for each of these tags. Returns the
   * total.
   */
  static long shop(Jedis jedis, List<String> words, int least, int most, List<String> counted) {
    try (Pipeline pipeline = jedis.pipelined()) {
      rank(pipeline, words);
      pipeline.zremrangeByScore("ranked", "-inf", "(" + least);
      pipeline.zremrangeByScore("ranked", "(" + most, "+inf");
      Response<Long> total = pipeline.zcard("ranked");
      pipeline.zrange("ranked", 0, 19);
      counted.forEach(tag -> pipeline.zinterstore("counted", "ranked", key(tag)));
      pipeline.unlink("found", "ranked", "counted");
      pipeline.sync();
      return total.get();
    }
  }

  static List<String> complete(Jedis jedis, String prefix, int count) {
    String marker = Long.toString(ThreadLocalRandom.current().nextLong());
    String start =
        prefix.substring(0, prefix.length() - 1)
            + (char) (prefix.charAt(prefix.length() - 1) - 1)
            + "{"
            + marker;
    String end = prefix + "{" + marker;
    while (true) {
      Response<Long> first;
      Response<Long> last;
      try (Pipeline pipeline = jedis.pipelined()) {
        pipeline.zadd("words", Map.of(start, 0.0, end, 0.0));
        pipeline.sendCommand(Protocol.Command.WATCH, "words");
        first = pipeline.zrank("words", start);
        last = pipeline.zrank("words", end);
      }
      try (Transaction transaction = jedis.multi()) {
        transaction.zrem("words", start, end);
        Response<List<String>> words =
            transaction.zrange(
                "words", first.get(), Math.min(first.get() + count - 1, last.get() - 2));
        if (transaction.exec() != null) {
          return words.get();
        }
      }
    }
  }

  @CanIgnoreReturnValue
  private static Response<Long> rank(Pipeline pipeline, List<String> words) {
    pipeline.sinterstore("found", words.stream().map(Textbook::key).toArray(String[]::new));
    return pipeline.zinterstore("ranked", new ZParams().weights(0, 1), "found", "order");
  }

  private static String key(String word) {
    return "w:" + word;
  }
}
