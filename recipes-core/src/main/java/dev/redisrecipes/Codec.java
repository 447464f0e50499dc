package dev.redisrecipes;

import dev.redisrecipes.internal.Utf8Text;
import dev.redisrecipes.internal.json.Json;
import java.lang.reflect.Type;
import java.util.function.Function;

/**
 * Turns values into the bytes that Redis stores, and back. It must be thread-safe, and may throw
 * any unchecked exception, which a recipe reports as a {@link CodecException}.
 */
public interface Codec<T> {
  byte[] encode(T value);

  T decode(byte[] bytes);

  /** Chooses the codec wherever a recipe is given a {@code Class}. */
  interface Factory {
    <T> Codec<T> codecFor(Class<T> type);

    /**
     * For a generic type that was found by reflection, as on an annotated method. JSON by default.
     */
    default Codec<?> codecForGeneric(Type type) {
      return Json.codec(type);
    }
  }

  /** UTF-8. */
  static Codec<String> text() {
    return of(Utf8Text::encode, Utf8Text::decode);
  }

  /** Bytes as they are. */
  static Codec<byte[]> bytes() {
    return of(bytes -> bytes, bytes -> bytes);
  }

  /**
   * JSON, for records, beans, collections, {@code Optional}, {@code java.time} and sealed types.
   * Numbers stay exact. An unknown enum constant is refused, and so is a field whose type is an
   * interface that is not sealed, since it could not be read back.
   */
  static <T> Codec<T> json(Class<T> type) {
    return Json.codec(type);
  }

  /** JSON for a generic type: {@code Codec.json(new TypeOf<List<Email>>() {})}. */
  static <T> Codec<T> json(TypeOf<T> type) {
    return Json.codec(type.type());
  }

  /** A codec from two functions. */
  static <T> Codec<T> of(Function<T, byte[]> encoder, Function<byte[], T> decoder) {
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return encoder.apply(value);
      }

      @Override
      public T decode(byte[] bytes) {
        return decoder.apply(bytes);
      }
    };
  }
}
