package dev.redisrecipes.search;

import dev.redisrecipes.Codec;
import java.util.Optional;

/**
 * A document that matched.
 *
 * @param score its relevance, or its weighted sum; 0 when the order is by a number or a string
 * @param stored the value that was put with it
 */
public record Hit(String id, double score, Optional<StoredValue> stored) {
  /** The stored value, as this type. */
  public <T> Optional<T> value(Class<T> type) {
    return stored.map(value -> value.as(type));
  }

  /** The stored value, through this codec. */
  public <T> Optional<T> value(Codec<T> codec) {
    return stored.map(value -> value.as(codec));
  }
}
