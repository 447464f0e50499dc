package dev.redisrecipes.counters;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A set of ids in this JVM, as a word for each 32 neighbours, whose highest bit is the first. */
final class IdBits {
  private final Map<Long, Integer> words = new HashMap<>();

  void add(long position, int word) {
    if (word != 0) {
      words.merge(position, word, (some, more) -> some | more);
    }
  }

  int wordAt(long position) {
    return words.getOrDefault(position, 0);
  }

  long size() {
    return words.values().stream().mapToLong(Integer::bitCount).sum();
  }

  LongStream stream() {
    return words.entrySet().stream()
        .flatMapToLong(
            word ->
                IntStream.range(0, Integer.SIZE)
                    .filter(bit -> word.getValue() << bit < 0)
                    .mapToLong(bit -> word.getKey() * Integer.SIZE + bit));
  }
}
