package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Blocking;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms that lists and sorted sets share: popping from the first key that has items. */
final class Pops {
  /** Pops from one key, and returns the reply, or null if the key is empty. */
  @FunctionalInterface
  interface Pop {
    @Nullable Object from(String key, boolean front, long count);
  }

  private Pops() {}

  /** {@code key... timeout}. */
  static Object blocking(Request request, boolean front, Pop pop) {
    List<String> keys = request.take(request.remaining() - 1);
    long timeout = timeout(request, request.next());
    return first(
        keys, front, 1, pop, new Blocking.Wait(keys, timeout, Reply.NIL_ARRAY, Reply.NIL_ARRAY));
  }

  /** {@code [timeout] numkeys key... front|back [COUNT count]}. */
  static Object multiple(
      Request request, boolean blocks, String frontName, String backName, Pop pop) {
    String seconds = blocks ? request.next() : "0";
    List<String> keys = request.countedKeys();
    boolean front = request.either(frontName, backName);
    long count =
        request.accept("COUNT") ? request.nextAtLeast(1, "ERR count should be greater than 0") : 1;
    request.end();
    return first(
        keys,
        front,
        count,
        pop,
        blocks
            ? new Blocking.Wait(keys, timeout(request, seconds), Reply.NIL_ARRAY, Reply.NIL_ARRAY)
            : Reply.NIL_ARRAY);
  }

  /** Reads a time-out in seconds, and returns it in milliseconds. */
  static long timeout(Request request, String text) {
    double seconds = Numbers.parseDouble(text, "ERR timeout is not a float or out of range");
    if (seconds * 1000 >= Long.MAX_VALUE - (double) request.nowMillis()) {
      throw new CommandError("ERR timeout is out of range");
    }
    if (Math.ceil(seconds * 1000) < 0) {
      throw new CommandError("ERR timeout is negative");
    }
    return (long) Math.ceil(seconds * 1000);
  }

  private static Object first(
      List<String> keys, boolean front, long count, Pop pop, Object otherwise) {
    for (String key : keys) {
      Object reply = pop.from(key, front, count);
      if (reply != null) {
        return reply;
      }
    }
    return otherwise;
  }
}
