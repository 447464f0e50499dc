package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import java.util.function.Supplier;

/** Passes values through a {@link Codec}, and names the one at fault when that fails. */
public final class Payloads {
  private Payloads() {}

  /** Encodes a value of at most 16 MiB. */
  public static <T> byte[] encode(Codec<T> codec, T value) {
    requireNonNull(value, "The value is null");
    byte[] bytes;
    try {
      bytes = codec.encode(value);
    } catch (RuntimeException e) {
      throw new CodecException(
          "Cannot encode a " + value.getClass().getName() + ": " + e.getMessage(), e);
    }
    checkArgument(
        bytes.length <= Limits.MAX_VALUE_BYTES,
        "The value has %s bytes, but the limit is 16 MiB",
        bytes.length);
    return bytes;
  }

  /** Decodes a stored value, which {@code what} names: "job 7 of queue mail". */
  public static <T> T decode(Codec<T> codec, byte[] bytes, Supplier<String> what) {
    try {
      return requireNonNull(codec.decode(bytes), "it is null");
    } catch (RuntimeException e) {
      throw new CodecException("Cannot decode " + what.get() + ": " + e.getMessage(), e);
    }
  }
}
