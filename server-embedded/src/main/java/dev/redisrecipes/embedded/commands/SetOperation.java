package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.engine.Request;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Which members a combination of sets or sorted sets has. */
enum SetOperation {
  UNION,
  INTER,
  DIFF;

  List<String> members(List<? extends Dict<?>> sources) {
    return switch (this) {
      case UNION -> sources.stream().flatMap(source -> source.keys().stream()).distinct().toList();
      case INTER ->
          Collections.min(sources, Comparator.comparingInt(Dict::size)).keys().stream()
              .filter(member -> sources.stream().allMatch(source -> source.get(member) != null))
              .toList();
      case DIFF ->
          sources.get(0).keys().stream()
              .filter(
                  member -> sources.stream().skip(1).allMatch(source -> source.get(member) == null))
              .toList();
    };
  }

  /** Takes the {@code [LIMIT n]} that ends a count of common members. */
  static long limit(Request request) {
    long limit =
        request.accept("LIMIT") ? request.nextAtLeast(0, "ERR LIMIT can't be negative") : 0;
    request.end();
    return limit == 0 ? Long.MAX_VALUE : limit;
  }
}
