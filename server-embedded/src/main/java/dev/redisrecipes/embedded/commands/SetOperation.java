package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.engine.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which members a combination of sets or sorted sets has. */
enum SetOperation {
  UNION,
  INTER,
  DIFF;

  List<String> members(List<? extends Dict<?>> sources) {
    return switch (this) {
      case UNION -> sources.stream().flatMap(source -> source.keys().stream()).distinct().toList();
      case INTER -> common(sources, Long.MAX_VALUE);
      case DIFF -> onlyInFirst(sources);
    };
  }

  /** The members that all sources have. It stops looking once it has {@code limit} of them. */
  static List<String> common(List<? extends Dict<?>> sources, long limit) {
    Dict<?> smallest = Collections.min(sources, Comparator.comparingInt(Dict::size));
    List<String> found = new ArrayList<>();
    long cursor = 0;
    do {
      cursor =
          smallest.scan(
              cursor,
              limit - found.size(),
              (member, value) -> {
                if (sources.stream().allMatch(source -> source.get(member) != null)) {
                  found.add(member);
                }
              });
    } while (cursor != 0 && found.size() < limit);
    return found;
  }

  /** Those of the members that a source has, found by walking the smaller of the two. */
  static List<String> sharedWith(Dict<?> source, Set<String> members) {
    return source.size() < members.size()
        ? source.keys().stream().filter(members::contains).toList()
        : members.stream().filter(member -> source.get(member) != null).toList();
  }

  private static List<String> onlyInFirst(List<? extends Dict<?>> sources) {
    Set<String> left = new LinkedHashSet<>(sources.get(0).keys());
    sources.stream().skip(1).forEach(source -> sharedWith(source, left).forEach(left::remove));
    return List.copyOf(left);
  }

  /** Takes the {@code [LIMIT n]} that ends a count of common members. */
  static long limit(Request request) {
    long limit =
        request.accept("LIMIT") ? request.nextAtLeast(0, "ERR LIMIT can't be negative") : 0;
    request.end();
    return limit == 0 ? Long.MAX_VALUE : limit;
  }
}
