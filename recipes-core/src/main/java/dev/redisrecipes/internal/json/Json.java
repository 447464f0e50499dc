package dev.redisrecipes.internal.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.internal.Utf8Text;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Makes JSON codecs. */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .setStrictness(Strictness.STRICT)
          .disableHtmlEscaping()
          .serializeNulls()
          .enableComplexMapKeySerialization()
          .setObjectToNumberStrategy(Json::exactNumber)
          .setNumberToNumberStrategy(Json::exactNumber)
          .registerTypeAdapterFactory(new SafeTypes())
          .registerTypeAdapterFactory(new TextTypes())
          .create();

  private Json() {}

  /** Refuses at once a type that could not be read back. */
  @SuppressWarnings("unchecked") // The caller has named T by this type.
  public static <T> Codec<T> codec(Type type) {
    TypeToken<T> token = (TypeToken<T>) TypeToken.get(type);
    try {
      var unused = GSON.getAdapter(token);
    } catch (RuntimeException e) {
      throw new CodecException(
          "Cannot store " + type.getTypeName() + " as JSON: " + e.getMessage(), e);
    }
    return Codec.of(
        value -> Utf8Text.encode(GSON.toJson(value, type)),
        bytes -> GSON.fromJson(Utf8Text.decode(bytes), token));
  }

  /** For a number whose type is not declared: the usual Java type, if that holds it exactly. */
  private static Number exactNumber(JsonReader in) throws IOException {
    String text = in.nextString();
    BigDecimal exact = new BigDecimal(text);
    if (text.matches("-?\\d+")) {
      BigInteger whole = exact.toBigInteger();
      return whole.bitLength() < Long.SIZE ? (Number) whole.longValue() : whole;
    }
    double near = Double.parseDouble(text);
    return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0
        ? (Number) near
        : exact;
  }
}
