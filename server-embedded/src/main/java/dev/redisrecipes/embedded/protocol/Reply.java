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
  Status PONG = new Status("PONG");
  Null NIL = Null.STRING;
  Null NIL_ARRAY = Null.ARRAY;

  /** RESP2 has two nulls, RESP3 one. */
  enum Null implements Reply {
    STRING,
    ARRAY
  }

  record Status(String text) implements Reply {}

  /** Text for people, such as that of {@code INFO}. */
  record Verbatim(String format, String text) implements Reply {
    public Verbatim(String text) {
      this("txt", text);
    }
  }

  /** A double that is printed in a way of its own. */
  record Decimal(String text) implements Reply {}

  record BigNumber(String digits) implements Reply {}

  /** RESP3's own boolean. */
  record Truth(boolean value) implements Reply {}

  /** A reply that holds others. */
  sealed interface Aggregate extends Reply {
    List<?> items();
  }

  /** A map, as keys and values in turn. */
  record Mapping(List<?> items) implements Aggregate {}

  /** A set. */
  record Members(List<?> items) implements Aggregate {}

  /** Items that RESP3 nests two by two, and RESP2 leaves flat. */
  record Pairs(List<?> items) implements Aggregate {
    public List<List<?>> nested() {
      return IntStream.range(0, items.size() / 2)
          .<List<?>>mapToObj(i -> items.subList(2 * i, 2 * i + 2))
          .toList();
    }
  }

  /** Items that are a map in RESP3, and nested two by two in RESP2. */
  record NestedMapping(List<?> items) implements Aggregate {}

  record Push(List<?> items) implements Aggregate {}

  /** Any number of replies to one command. */
  record Several(List<?> items) implements Aggregate {}

  static Object orNil(@Nullable Object value) {
    return value == null ? NIL : value;
  }

  /** Resolves the aggregates whose shape depends on the protocol. */
  static Object shape(Object reply, boolean resp3) {
    if (reply instanceof Pairs pairs) {
      return resp3 ? pairs.nested() : pairs.items();
    }
    if (reply instanceof NestedMapping map) {
      return resp3 ? new Mapping(map.items()) : new Pairs(map.items()).nested();
    }
    return reply;
  }
}
