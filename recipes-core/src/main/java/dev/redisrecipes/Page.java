package dev.redisrecipes;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One page of a list.
 *
 * @param next the cursor of the following page, if there is one. It is opaque and URL-safe, and
 *     works on any instance.
 */
public record Page<T>(List<T> items, Optional<String> next) {
  public Page {
    items = List.copyOf(items);
  }

  /** The same page with each item converted. */
  public <R> Page<R> map(Function<? super T, R> convert) {
    return new Page<>(items.stream().<R>map(convert).toList(), next);
  }
}
