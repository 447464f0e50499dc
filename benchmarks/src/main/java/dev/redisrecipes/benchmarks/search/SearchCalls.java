package dev.redisrecipes.benchmarks.search;

import com.google.common.collect.Maps;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.search.Autocomplete;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.SearchIndex;
import dev.redisrecipes.search.Update;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import redis.clients.jedis.PipeliningBase;
import redis.clients.jedis.UnifiedJedis;

/** The calls of the index and the autocomplete. The bare index is a set of ids for each word. */
public final class SearchCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    SearchIndex index = SearchIndex.of(recipes, "notes");
    Autocomplete names = Autocomplete.of(recipes, "names");
    index.putAll(IntStream.range(0, entries).mapToObj(i -> document("note", i)).toList());
    names.addAll(IntStream.range(0, entries).mapToObj(SearchCalls::word).toList());
    inPipeline(
        jedis,
        all ->
            IntStream.range(0, entries)
                .forEach(
                    i -> {
                      put(all, "note", i);
                      all.zadd("names", 0, word(i));
                    }));
    IntFunction<List<String>> others = i -> ten(i, each -> word(each) + " other");
    return List.of(
        new Pair(
            "SearchIndex.search",
            i -> index.search(word(i) + " " + word(i / 10)).total() > 0,
            "SINTER",
            i -> !jedis.sinter(word(i), word(i / 10)).isEmpty()),
        new Pair(
            "SearchIndex.size",
            i -> index.size() == entries,
            "ZCARD",
            i -> jedis.zcard("prices") == entries),
        new Pair(
            "SearchIndex.update",
            i -> index.update(Update.of("note" + i).number("price", i)),
            "ZADD",
            act(i -> jedis.zadd("prices", i, "note" + i))),
        new Pair(
            "SearchIndex.put, delete",
            act(
                i -> {
                  index.put(document("draft", i));
                  index.delete("draft" + i);
                }),
            "eight SADD, ZADD; eight SREM, ZREM",
            i ->
                inMulti(jedis, all -> put(all, "draft", i))
                    && inMulti(jedis, all -> delete(all, i))),
        new Pair(
            "SearchIndex.putAll, deleteAll",
            act(
                i -> {
                  index.putAll(ten(i, each -> document("draft", each)));
                  index.deleteAll(ten(i, each -> "draft" + each));
                }),
            "ten times those",
            i ->
                inMulti(jedis, all -> ten(i, each -> each).forEach(each -> put(all, "draft", each)))
                    && inMulti(
                        jedis, all -> ten(i, each -> each).forEach(each -> delete(all, each)))),
        new Pair(
            "Autocomplete.suggest",
            i -> !names.suggest(word(i).substring(0, 2), 10).isEmpty(),
            "ZRANGEBYLEX, unranked",
            i -> !jedis.zrangeByLex("names", "[" + word(i).substring(0, 2), "+", 0, 10).isEmpty()),
        new Pair(
            "Autocomplete.suggestEntries",
            i -> !names.suggestEntries(word(i).substring(0, 2), 10).isEmpty(),
            "ZRANGEBYLEX; ZMSCORE",
            i ->
                !jedis
                    .zmscore(
                        "names",
                        words(
                            jedis.zrangeByLex("names", "[" + word(i).substring(0, 2), "+", 0, 10)))
                    .isEmpty()),
        new Pair(
            "Autocomplete.raise",
            i -> names.raise(word(i), 1),
            "ZINCRBY",
            i -> jedis.zincrby("weights", 1, word(i)) > 0),
        new Pair(
            "Autocomplete.add, remove",
            act(
                i -> {
                  names.add(word(i) + " other");
                  names.remove(word(i) + " other");
                }),
            "ZADD; ZREM",
            act(
                i -> {
                  jedis.zadd("names", 0, word(i) + " other");
                  jedis.zrem("names", word(i) + " other");
                })),
        new Pair(
            "Autocomplete.addAll, removeAll",
            act(
                i -> {
                  names.addAll(others.apply(i));
                  names.removeAll(others.apply(i));
                }),
            "ZADD; ZREM",
            act(
                i -> {
                  jedis.zadd("names", Maps.toMap(others.apply(i), name -> 0.0));
                  jedis.zrem("names", words(others.apply(i)));
                })));
  }

  /** A word of letters, which differs for each number. */
  private static String word(int number) {
    StringBuilder word = new StringBuilder();
    for (int rest = number, i = 0; i < 5; i++, rest /= 16) {
      word.append("bcfghjklmnpqrtvw".charAt(rest % 16));
    }
    return word.toString();
  }

  private static List<String> text(int entry) {
    return IntStream.of(1, 2, 3, 5, 10, 20, 50, 100)
        .mapToObj(divisor -> word(entry / divisor))
        .toList();
  }

  private static Document document(String kind, int entry) {
    return Document.of(kind + entry)
        .text("body", String.join(" ", text(entry)))
        .number("price", entry);
  }

  private static void put(PipeliningBase commands, String kind, int entry) {
    text(entry).forEach(word -> commands.sadd(word, kind + entry));
    commands.zadd("prices", entry, kind + entry);
  }

  private static void delete(PipeliningBase commands, int entry) {
    text(entry).forEach(word -> commands.srem(word, "draft" + entry));
    commands.zrem("prices", "draft" + entry);
  }
}
