package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.StringValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Integers of any width inside a string. */
final class BitfieldCommands {
  private enum Overflow {
    WRAP,
    SAT,
    FAIL
  }

  private record Field(boolean signed, int width, long offset) {
    long read(StringValue value) {
      long bits = 0;
      for (int i = 0; i < width; i++) {
        bits = (bits << 1) | (value.bit(offset + i) ? 1 : 0);
      }
      return wrap(bits);
    }

    void write(StringValue value, long number) {
      for (int i = 0; i < width; i++) {
        value.setBit(offset + i, ((number >> (width - 1 - i)) & 1) != 0);
      }
    }

    long wrap(long bits) {
      return signed
          ? (bits << (64 - width)) >> (64 - width)
          : (bits << (64 - width)) >>> (64 - width);
    }

    OptionalLong fit(BigInteger exact, Overflow overflow) {
      long wrapped = wrap(exact.longValue());
      if (overflow == Overflow.WRAP || exact.equals(BigInteger.valueOf(wrapped))) {
        return OptionalLong.of(wrapped);
      }
      long most = Long.MAX_VALUE >> (signed ? 64 - width : 63 - width);
      return overflow == Overflow.FAIL
          ? OptionalLong.empty()
          : OptionalLong.of(exact.signum() > 0 ? most : signed ? -most - 1 : 0);
    }
  }

  private record Step(String operation, Field field, long operand, Overflow overflow) {
    boolean writes() {
      return !operation.equals("GET");
    }

    Object apply(StringValue value) {
      long old = field.read(value);
      if (!writes()) {
        return old;
      }
      boolean sets = operation.equals("SET");
      // Redis reads a negative value for an unsigned field as a very large one.
      BigInteger given =
          sets && !field.signed()
              ? new BigInteger(Long.toUnsignedString(operand))
              : BigInteger.valueOf(operand);
      OptionalLong fitted = field.fit(sets ? given : given.add(BigInteger.valueOf(old)), overflow);
      if (fitted.isEmpty()) {
        return Reply.NIL;
      }
      field.write(value, fitted.getAsLong());
      return sets ? old : fitted.getAsLong();
    }
  }

  private BitfieldCommands() {}

  static void addTo(CommandTable table) {
    table.write("bitfield", -2, Keys.ONE, r -> run(r, false));
    table.read("bitfield_ro", -2, Keys.ONE, r -> run(r, true));
  }

  private static Object run(Request request, boolean readOnly) {
    String key = request.next();
    List<Step> steps = steps(request);
    OptionalLong lastBit =
        steps.stream()
            .filter(Step::writes)
            .mapToLong(step -> step.field().offset() + step.field().width() - 1)
            .max();
    if (readOnly && lastBit.isPresent()) {
      throw new CommandError("ERR BITFIELD_RO only supports the GET subcommand");
    }
    StringValue value = request.db().string(key);
    List<Long> before = state(value, steps);
    lastBit.ifPresent(bit -> value.growTo(bit / 8 + 1));
    List<Object> replies = steps.stream().map(step -> step.apply(value)).toList();
    boolean changed = !before.equals(state(value, steps));
    if (changed
        && IntStream.range(0, steps.size())
            .anyMatch(i -> steps.get(i).writes() && replies.get(i) != Reply.NIL)) {
      request.db().save(key, value, "setbit");
    } else if (changed) {
      // Every write overflowed, but the string has grown for them.
      request.db().adopt(key, value, request.db().expiry(key));
    }
    return replies;
  }

  private static List<Long> state(StringValue value, List<Step> steps) {
    return Stream.concat(
            Stream.of((long) value.length()), steps.stream().map(step -> step.field().read(value)))
        .toList();
  }

  private static List<Step> steps(Request request) {
    List<Step> steps = new ArrayList<>();
    Overflow overflow = Overflow.WRAP;
    while (request.hasMore()) {
      String operation = request.option();
      if (operation.equals("OVERFLOW")) {
        String name = request.option();
        overflow =
            Arrays.stream(Overflow.values())
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow(() -> new CommandError("ERR Invalid OVERFLOW type specified"));
      } else if (operation.matches("GET|SET|INCRBY")
          && request.remaining() >= (operation.equals("GET") ? 2 : 3)) {
        steps.add(
            new Step(
                operation,
                field(request.next(), request.next()),
                operation.equals("GET") ? 0 : request.nextLong(),
                overflow));
      } else {
        throw CommandError.syntax();
      }
    }
    return steps;
  }

  private static Field field(String type, String position) {
    boolean signed = type.startsWith("i");
    Long width = signed || type.startsWith("u") ? Numbers.toLong(type.substring(1)) : null;
    if (width == null || width < 1 || width > (signed ? 64 : 63)) {
      throw new CommandError(
          "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but"
              + " i64 is.");
    }
    boolean counted = position.startsWith("#");
    return new Field(
        signed,
        width.intValue(),
        BitmapCommands.offset(position.substring(counted ? 1 : 0), counted ? width : 1));
  }
}
