package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code SRANDMEMBER}, {@code HRANDFIELD} and {@code ZRANDMEMBER} . */
final class Samples {
  private static final int MAX_REPEATS = 1 << 26;

  private Samples() {}

  static Object one(Dict<?> entries) {
    return entries.size() == 0 ? Reply.NIL : entries.sample(1).get(0);
  }

  static Object of(
      Request request, Function<String, Dict<?>> entriesOf, @Nullable String withValuesOption) {
    String key = request.next();
    if (!request.hasMore()) {
      return one(entriesOf.apply(key));
    }
    if (withValuesOption == null && request.remaining() > 1) {
      throw CommandError.syntax();
    }
    long count = request.nextNegatable();
    boolean withValues = withValuesOption != null && request.accept(withValuesOption);
    request.end();
    if (count < -MAX_REPEATS || (withValues && count > Long.MAX_VALUE / 2)) {
      throw new CommandError("ERR value is out of range");
    }
    Dict<?> entries = entriesOf.apply(key);
    List<String> keys = entries.sample(count);
    return withValues
        ? new Reply.Pairs(
            keys.stream().flatMap(name -> Stream.of(name, entries.get(name))).toList())
        : keys;
  }
}
