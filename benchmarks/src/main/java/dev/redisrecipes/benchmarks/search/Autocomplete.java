package dev.redisrecipes.benchmarks.search;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/**
 * The top 10 of the words of Debian's wamerican-insane, for the first one to six letters of a
 * random one.
 */
public final class Autocomplete implements Scenario {
  @Override
  public void run(Bench bench) throws Exception {
    List<String> words =
        Files.readAllLines(Path.of("/usr/share/dict/american-english-insane")).stream()
            .map(word -> word.toLowerCase(Locale.ROOT))
            .filter(word -> word.matches("[a-z']+"))
            .distinct()
            .toList();
    var ours = dev.redisrecipes.search.Autocomplete.of(bench.recipes(), "words");
    double seconds = Once.seconds(() -> ours.addAll(words));
    System.out.printf(
        Locale.ROOT,
        "Added %,d words in %.1f s, as %.0f MB%n",
        words.size(),
        seconds,
        Once.megabytes(bench));
    Jedis jedis = bench.closeLater(new Jedis(bench.uri(), 60_000));
    Engines.pipelined(
        words.size(), jedis, (pipeline, i) -> pipeline.zadd("words", 0, words.get(i)));

    Random random = new Random(1);
    Iterator<String> prefixes =
        Stream.generate(() -> words.get(random.nextInt(words.size())))
            .map(word -> word.substring(0, Math.min(word.length(), 1 + random.nextInt(6))))
            .iterator();
    for (int i = 0; i < 1000; i++) {
      String prefix = prefixes.next();
      checkState(
          ours.suggest(prefix, 10).equals(Textbook.complete(jedis, prefix, 10)),
          "The answers for %s differ",
          prefix);
    }
    bench.race(
        "1 thread",
        1,
        Once.each(
            "Autocomplete", prefixes, prefix -> ours.suggest(prefix, 10).get(0).startsWith(prefix)),
        Once.each(
            "textbook",
            prefixes,
            prefix -> Textbook.complete(jedis, prefix, 10).get(0).startsWith(prefix)));
    bench.race(
        "one letter, 1 thread",
        1,
        Once.each(
            "Autocomplete",
            prefixes,
            prefix -> ours.suggest(prefix.substring(0, 1), 10).size() == 10),
        Once.each(
            "textbook",
            prefixes,
            prefix -> Textbook.complete(jedis, prefix.substring(0, 1), 10).size() == 10));
  }
}
