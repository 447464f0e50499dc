package dev.redisrecipes.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.redisrecipes.RecipesException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Redis answered: nothing, a number, a string or an array, alike in RESP2 and RESP3. */
public final class Reply {
  private final @Nullable Object value;
  private final boolean wasInDoubt;

  Reply(@Nullable Object value, boolean wasInDoubt) {
    this.value = value;
    this.wasInDoubt = wasInDoubt;
  }

  /** Whether an earlier try went unanswered, so that a copy of the call may still reach Redis. */
  public boolean wasInDoubt() {
    return wasInDoubt;
  }

  public boolean isArray() {
    return value instanceof List;
  }

  public boolean isNil() {
    return value == null;
  }

  /** An integer, or a string that spells one. */
  public long asLong() {
    return value instanceof Long number ? number : Long.parseLong(asText());
  }

  public double asDouble() {
    return value instanceof Number number
        ? number.doubleValue()
        : Double.parseDouble(asText().replace("inf", "Infinity"));
  }

  public String asText() {
    return value instanceof Long number ? number.toString() : new String(asBytes(), UTF_8);
  }

  public byte[] asBytes() {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    throw unexpected("a string");
  }

  public int size() {
    return raw().size();
  }

  public Reply get(int index) {
    return new Reply(raw().get(index), wasInDoubt);
  }

  public List<Reply> items() {
    return Lists.transform(raw(), item -> new Reply(item, wasInDoubt));
  }

  /** The items of a command such as {@code HGETALL}, flat as in RESP2 where RESP3 pairs them. */
  public List<Reply> flatItems() {
    List<Reply> flat = new ArrayList<>();
    for (Object item : raw()) {
      if (item instanceof Map.Entry<?, ?> entry) {
        Collections.addAll(
            flat, new Reply(entry.getKey(), wasInDoubt), new Reply(entry.getValue(), wasInDoubt));
      } else {
        Reply reply = new Reply(item, wasInDoubt);
        flat.addAll(item instanceof List ? reply.items() : List.of(reply));
      }
    }
    return flat;
  }

  private List<?> raw() {
    if (value instanceof List<?> list) {
      return list;
    }
    throw unexpected("an array");
  }

  private RecipesException unexpected(String wanted) {
    return new RecipesException(
        "Expected "
            + wanted
            + " from Redis, but got "
            + (value == null ? "nil" : value.getClass().getSimpleName()));
  }
}
