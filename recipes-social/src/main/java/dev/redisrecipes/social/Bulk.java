package dev.redisrecipes.social;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.Page;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Helpers for calls on many items. */
final class Bulk {
  private Bulk() {}

  /** Checks ids, and drops repeats. */
  static List<String> names(Collection<String> names, String what) {
    return names.stream().map(name -> Limits.name(name, what)).distinct().toList();
  }

  /** Reads a list to its end. The first page has the cursor null. */
  static <T> List<T> everyPage(Function<@Nullable String, Page<T>> read) {
    List<T> all = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = read.apply(cursor);
      all.addAll(page.items());
      cursor = page.next().orElse(null);
    } while (cursor != null);
    return all;
  }

  static List<String> texts(Reply array) {
    return array.items().stream().map(Reply::asText).toList();
  }

  /** A cursor that a user passed, where null would silently start the list again. */
  static String cursor(String cursor) {
    return requireNonNull(cursor, "The cursor is null");
  }
}
