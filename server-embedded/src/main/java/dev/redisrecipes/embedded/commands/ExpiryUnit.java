package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Arrays;

/** The four ways to say when a key expires. */
enum ExpiryUnit {
  EX(1000, true),
  PX(1, true),
  EXAT(1000, false),
  PXAT(1, false);

  private final int millis;
  private final boolean relative;

  ExpiryUnit(int millis, boolean relative) {
    this.millis = millis;
    this.relative = relative;
  }

  static boolean isOption(String word) {
    return Arrays.stream(values()).anyMatch(unit -> unit.name().equals(word));
  }

  long toEpochMillis(long amount, Request request) {
    try {
      return Math.addExact(Math.multiplyExact(amount, millis), relative ? request.nowMillis() : 0);
    } catch (ArithmeticException e) {
      throw invalid(request);
    }
  }

  long positiveToEpochMillis(String amount, Request request) {
    long value = Numbers.parseLong(amount);
    if (value <= 0) {
      throw invalid(request);
    }
    return toEpochMillis(value, request);
  }

  long fromEpochMillis(long at, Request request) {
    return (at - (relative ? request.nowMillis() : 0) + millis / 2) / millis;
  }

  private static CommandError invalid(Request request) {
    return new CommandError("ERR invalid expire time in '" + request.name() + "' command");
  }
}
