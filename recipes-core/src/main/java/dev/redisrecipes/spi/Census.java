package dev.redisrecipes.spi;

import dev.redisrecipes.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Adds up the keys that a scan finds, and asks for their sizes a pipeline at a time. */
final class Census {
  private static final int KEYS_AT_A_TIME = 256;

  private final Backend backend;
  private final SortedMap<String, Usage> byKind = new TreeMap<>();
  private final List<String> kinds = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();

  Census(Backend backend) {
    this.backend = backend;
  }

  void count(String kind, Key key) {
    kinds.add(kind);
    calls.add(Call.command(Effect.FRESH_READ, "MEMORY").arg("USAGE").key(key).toleratingEviction());
    if (calls.size() == KEYS_AT_A_TIME) {
      measure();
    }
  }

  SortedMap<String, Usage> result() {
    measure();
    return Collections.unmodifiableSortedMap(byKind);
  }

  private void measure() {
    List<Reply> sizes = backend.runAll(calls);
    for (int i = 0; i < sizes.size(); i++) {
      if (!sizes.get(i).isNil()) {
        byKind.merge(kinds.get(i), new Usage(1, sizes.get(i).asLong()), Usage::plus);
      }
    }
    kinds.clear();
    calls.clear();
  }
}
