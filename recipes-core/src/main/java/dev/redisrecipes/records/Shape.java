package dev.redisrecipes.records;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.annotations.SerializedName;
import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.FieldCodecs;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a value apart into the members of its JSON object, and puts it together again. */
final class Shape<T> {
  private static final Map<Class<?>, Long> LARGEST =
      Map.of(
          Long.class,
          Long.MAX_VALUE,
          Integer.class,
          (long) Integer.MAX_VALUE,
          Short.class,
          (long) Short.MAX_VALUE,
          Byte.class,
          (long) Byte.MAX_VALUE);
  private static final Codec<Object> ANY = Codec.json(Object.class);
  private static final int MOST_FIELDS = 1000;

  private record Member(Class<?> type, boolean nullable, Codec<Object> codec) {}

  /** What a codec's fields are taken for, since nothing declares them. */
  private static final Member UNDECLARED = new Member(Object.class, true, ANY);

  private final Codec<T> codec;
  private final Map<String, Member> declared = new TreeMap<>();

  Shape(Codec<T> codec) {
    this.codec = requireNonNull(codec, "The codec is null");
  }

  Shape(Class<T> type) {
    this(Codec.json(type));
    for (Class<?> owner = type;
        owner != null && !owner.getName().startsWith("java.");
        owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
            && !field.isSynthetic()) {
          SerializedName renamed = field.getAnnotation(SerializedName.class);
          declared.put(
              renamed == null ? field.getName() : renamed.value(),
              new Member(
                  Primitives.wrap(field.getType()),
                  !field.getType().isPrimitive(),
                  FieldCodecs.json(field)));
        }
      }
    }
  }

  /**
   * Whether every field is always written, so that any other stored one is of another version of
   * the class.
   */
  boolean isDeclared() {
    return !declared.isEmpty();
  }

  /** The JSON text of each field. */
  Map<String, String> split(T value) {
    Codec<T> object = Codec.of(whole -> requireObject(codec.encode(whole)), codec::decode);
    Map<String, String> fields = new LinkedHashMap<>();
    JsonParser.parseString(new String(Payloads.encode(object, value), UTF_8))
        .getAsJsonObject()
        .asMap()
        .forEach((name, json) -> fields.put(checkName(name), json.toString()));
    Limits.between(fields.size(), 0, MOST_FIELDS, "count of fields");
    return fields;
  }

  T join(Map<String, String> fields, Supplier<String> what) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    fields.forEach((name, value) -> json.add(new JsonPrimitive(name) + ":" + value));
    return Payloads.decode(codec, json.toString().getBytes(UTF_8), what);
  }

  /** The JSON text of some fields, each checked against its declaration. */
  Map<String, String> encode(Map<String, ? extends @Nullable Object> values) {
    Limits.between(values.size(), 1, MOST_FIELDS, "count of fields");
    Map<String, String> fields = new LinkedHashMap<>();
    values.forEach((name, value) -> fields.put(name, encode(name, value)));
    return fields;
  }

  String encode(String field, @Nullable Object value) {
    Member member = member(field);
    if (value == null) {
      checkArgument(member.nullable(), "The field %s cannot be null", field);
      return "null";
    }
    if (LARGEST.containsKey(member.type()) && LARGEST.containsKey(value.getClass())) {
      long largest = largest(field);
      return Long.toString(
          Limits.between(((Number) value).longValue(), -largest - 1, largest, "field " + field));
    }
    checkArgument(
        member.type().isInstance(value),
        "The field %s is of type %s, but got %s",
        field,
        member.type().getSimpleName(),
        value.getClass().getSimpleName());
    byte[] json = Payloads.encode(member.codec(), value);
    // The elements of a collection escape the check above, and would spoil the whole record.
    var unused =
        Payloads.decode(member.codec(), json, () -> "the value given for the field " + field);
    return new String(json, UTF_8);
  }

  /** The declared codec if the field is of this class, since it knows the type's arguments. */
  @SuppressWarnings("unchecked") // V is the class that was just compared.
  <V> Codec<V> codecOf(String field, Class<V> type) {
    Member member = member(field);
    return member.type() == type ? (Codec<V>) member.codec() : Codec.json(type);
  }

  /** The most that a whole-number field holds. */
  long largest(String field) {
    Long largest = LARGEST.get(isDeclared() ? member(field).type() : Long.class);
    if (largest == null) {
      throw new IllegalArgumentException(
          "The field " + field + " is not a long, int, short or byte");
    }
    return largest;
  }

  @CanIgnoreReturnValue
  String checkName(String field) {
    checkArgument(
        !Limits.name(field, "field").startsWith("#"),
        "A field cannot start with #, but got %s",
        field);
    checkArgument(
        !isDeclared() || declared.containsKey(field),
        "There is no field %s among %s",
        field,
        declared.keySet());
    return field;
  }

  /** A string's own text, or any other value's JSON. Empty for null. */
  static Optional<String> text(String json) {
    JsonElement value = JsonParser.parseString(json);
    return value.isJsonNull()
        ? Optional.empty()
        : Optional.of(value.isJsonPrimitive() ? value.getAsString() : json);
  }

  private Member member(String field) {
    return declared.getOrDefault(checkName(field), UNDECLARED);
  }

  private static byte[] requireObject(byte[] json) {
    checkArgument(
        new String(json, UTF_8).stripLeading().startsWith("{"),
        "a RecordStore needs a JSON object");
    return json;
  }
}
