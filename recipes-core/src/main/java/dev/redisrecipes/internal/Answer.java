package dev.redisrecipes.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/** A reply to one of the core's own commands. */
record Answer(@Nullable Object raw) {
  /** The text of an error reply, or the empty string. */
  String error() {
    return raw instanceof JedisDataException error ? Errors.textOf(error) : "";
  }

  boolean isError() {
    return raw instanceof JedisDataException;
  }

  /** Whether an ACL, a managed service or a proxy has taken the command away. */
  boolean isForbidden() {
    return Errors.forbidsCommand(error());
  }

  String text() {
    return raw instanceof byte[] bytes ? new String(bytes, UTF_8) : Objects.toString(raw, "");
  }

  long number() {
    return raw instanceof Long number ? number : Long.parseLong(text());
  }

  /** The items of an array, or the keys and values of a map in turn. */
  List<Answer> items() {
    if (!(raw instanceof List<?> list)) {
      return List.of();
    }
    return list.stream()
        .flatMap(
            item ->
                item instanceof Map.Entry<?, ?> entry
                    ? Stream.of(entry.getKey(), entry.getValue())
                    : Stream.of(item))
        .map(Answer::new)
        .toList();
  }

  Map<String, String> map() {
    List<Answer> items = items();
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i + 1 < items.size(); i += 2) {
      map.put(items.get(i).text(), items.get(i + 1).text());
    }
    return map;
  }

  /** The fields of {@code INFO}; none after an error. */
  Map<String, String> info() {
    Map<String, String> fields = new HashMap<>();
    if (!isError()) {
      text()
          .lines()
          .map(line -> line.split(":", 2))
          .filter(pair -> pair.length == 2)
          .forEach(pair -> fields.put(pair[0], pair[1]));
    }
    return fields;
  }
}
