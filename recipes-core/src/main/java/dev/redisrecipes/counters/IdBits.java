package dev.redisrecipes.counters;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** A set of ids in this JVM, as a word of bits for each 64 neighbours. */
final class IdBits {
  private final Map<Long, long[]> words = new HashMap<>();
  private long lastPosition = -1;
  private long[] lastWord = {0};

  void add(long id) {
    // Ids come in runs, so most need no look-up.
    if (id / Long.SIZE != lastPosition) {
      lastPosition = id / Long.SIZE;
      lastWord = words.computeIfAbsent(lastPosition, position -> new long[1]);
    }
    lastWord[0] |= 1L << (id % Long.SIZE);
  }

  void retainAll(IdBits other) {
    words.forEach(
        (position, word) -> {
          long[] theirs = other.words.get(position);
          word[0] &= theirs == null ? 0 : theirs[0];
        });
  }

  long size() {
    return words.values().stream().mapToLong(word -> Long.bitCount(word[0])).sum();
  }

  LongStream stream() {
    return words.entrySet().stream()
        .flatMapToLong(
            word ->
                BitSet.valueOf(word.getValue()).stream()
                    .mapToLong(bit -> word.getKey() * Long.SIZE + bit));
  }
}
