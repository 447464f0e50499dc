package dev.redisrecipes.benchmarks.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.OwnServer;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.Query;
import dev.redisrecipes.search.SearchIndex;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.commands.ProtocolCommand;

/**
 * The three ways to index and search the dictionary, on Debian's Redis with its RediSearch module.
 */
final class Engines {
  private static final String MODULE = "/usr/lib/redis/modules/redisearch.so";

  final Gcide gcide = new Gcide();
  final Bench bench;
  final SearchIndex index;
  private final Jedis jedis;

  Engines(Bench chosen) throws IOException {
    bench = OwnServer.start(chosen, "/usr/bin/redis-server", List.of("loadmodule " + MODULE));
    jedis = bench.closeLater(new Jedis(bench.uri(), 60_000));
    index = SearchIndex.of(bench.recipes(), "gcide");
  }

  Document document(int id) {
    return Document.of(Integer.toString(id)).text("body", gcide.texts.get(id));
  }

  void loadRecipes() {
    index.putAll(IntStream.range(0, gcide.texts.size()).mapToObj(this::document).toList());
  }

  void loadRediSearch() {
    jedis.sendCommand(command("FT.CREATE"), "ft", "SCHEMA", "body", "TEXT");
    pipelined(
        gcide.texts.size(),
        jedis,
        (pipeline, id) ->
            pipeline.sendCommand(
                command("FT.ADD"),
                "ft",
                id.toString(),
                "1",
                "NOSAVE",
                "FIELDS",
                "body",
                gcide.texts.get(id)));
  }

  void loadTextbook() {
    Textbook.load(
        jedis, gcide.texts.size(), id -> Gcide.distinctWords(gcide.texts.get(id)), id -> id);
  }

  @CanIgnoreReturnValue
  long searchRecipes(SearchIndex handle, List<String> words) {
    return handle.search(Query.parse(String.join(" ", words)).limit(20)).total();
  }

  long searchRediSearch(List<String> words) {
    return (Long)
        ((List<?>)
                jedis.sendCommand(
                    command("FT.SEARCH"),
                    "ft",
                    String.join(" ", words),
                    "NOCONTENT",
                    "LIMIT",
                    "0",
                    "20"))
            .get(0);
  }

  long searchTextbook(List<String> words) {
    return Textbook.search(jedis, words);
  }

  void empty() {
    jedis.flushAll();
    index.drop();
  }

  static void pipelined(int count, Jedis jedis, BiConsumer<Pipeline, Integer> each) {
    try (Pipeline pipeline = jedis.pipelined()) {
      for (int i = 0; i < count; i++) {
        each.accept(pipeline, i);
        if (i % 1000 == 999) {
          pipeline.sync();
        }
      }
    }
  }

  private static ProtocolCommand command(String name) {
    return () -> name.getBytes(UTF_8);
  }
}
