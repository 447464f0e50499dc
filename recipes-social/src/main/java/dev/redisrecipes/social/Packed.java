package dev.redisrecipes.social;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.CodecException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what scripts wrote with {@code struct.pack}. */
final class Packed {
  private static final Logger LOG = LoggerFactory.getLogger(Packed.class);

  private Packed() {}

  /** An unsigned number of this many bytes. */
  static long number(ByteBuffer in, int bytes) {
    long number = 0;
    for (int i = 0; i < bytes; i++) {
      number = number << 8 | Byte.toUnsignedLong(in.get());
    }
    return number;
  }

  static String text(ByteBuffer in, int length) {
    int start = in.position();
    in.position(start + length);
    return new String(in.array(), in.arrayOffset() + start, length, UTF_8);
  }

  /** The format {@code >I2c0}. */
  static String name(ByteBuffer in) {
    return text(in, (int) number(in, 2));
  }

  static Instant instant(long micros) {
    return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
  }

  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  /** Decodes a value, which {@code what} names if it is damaged. */
  static <T> T decode(ByteBuffer in, Function<ByteBuffer, T> decoder, Supplier<String> what) {
    try {
      return decoder.apply(in);
    } catch (RuntimeException e) {
      throw new CodecException("Cannot decode " + what.get() + ": " + e, e);
    }
  }

  /** In a list, a damaged value is logged and left out, so that it blocks no other. */
  static <T> Optional<T> unlessDamaged(Supplier<T> decode) {
    try {
      return Optional.of(decode.get());
    } catch (CodecException e) {
      LOG.error("Left a damaged item out of a list", e);
      return Optional.empty();
    }
  }
}
