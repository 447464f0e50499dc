package dev.redisrecipes.embedded.protocol;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The replies that have no plain Java type. The others are {@code String} (bulk), {@code Long} or
 * {@code Integer}, {@code Boolean} (as 1 or 0), {@code Double}, {@code List} and {@link
 * CommandError}.
 */
public sealed interface Reply {
  Status OK = new Status("OK");
  Null NIL = Null.STRING;
  Null NIL_ARRAY = Null.ARRAY;

  /** RESP2 has two nulls, RESP3 one. */
  enum Null implements Reply {
    STRING,
    ARRAY
  }

  record Status(String text) implements Reply {}

  /** Text for people, such as that of {@code INFO}. */
  record Verbatim(String text) implements Reply {}

  /** A map, as keys and values in turn. */
  record Mapping(List<?> items) implements Reply {}

  /** A set. */
  record Members(List<?> items) implements Reply {}

  /** Items that RESP3 nests two by two, and RESP2 leaves flat. */
  record Pairs(List<?> items) implements Reply {
    public List<List<?>> nested() {
      return IntStream.range(0, items.size() / 2)
          .<List<?>>mapToObj(i -> items.subList(2 * i, 2 * i + 2))
          .toList();
    }
  }

  record Push(List<?> items) implements Reply {}

  /** Any number of replies to one command. */
  record Several(List<?> items) implements Reply {}

  static Object orNil(@Nullable Object value) {
    return value == null ? NIL : value;
  }
}
