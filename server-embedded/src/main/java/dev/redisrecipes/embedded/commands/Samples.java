package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code SRANDMEMBER}, {@code HRANDFIELD} and {@code ZRANDMEMBER} after their key. */
final class Samples {
  private static final int MAX_REPEATS = 1 << 26;

  private Samples() {}

  static Object of(Request request, Dict<?> entries, @Nullable String withValuesOption) {
    if (!request.hasMore()) {
      return entries.size() == 0 ? Reply.NIL : entries.sample(1).get(0);
    }
    long count = request.nextLong();
    boolean withValues = withValuesOption != null && request.accept(withValuesOption);
    request.end();
    if (count < -MAX_REPEATS) {
      throw new CommandError("ERR value is out of range");
    }
    List<String> keys = entries.sample(count);
    return withValues
        ? new Reply.Pairs(keys.stream().flatMap(key -> Stream.of(key, entries.get(key))).toList())
        : keys;
  }
}
