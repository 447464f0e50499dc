package dev.redisrecipes.web;

import dev.redisrecipes.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads a list to its end. */
final class Pages {
  private Pages() {}

  static <T> List<T> all(Function<String, Page<T>> pageAt) {
    List<T> items = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = pageAt.apply(cursor);
      items.addAll(page.items());
      cursor = page.next().orElse(null);
    } while (cursor != null);
    return items;
  }
}
