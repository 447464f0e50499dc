package dev.redisrecipes.internal.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.annotations.JsonAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Mends the types that Gson would silently get wrong: enums, optionals and abstract types. */
final class SafeTypes implements TypeAdapterFactory {
  private static final List<Class<?>> ABSTRACT_BUT_KNOWN =
      List.of(
          Collection.class, Map.class, Number.class, JsonElement.class, java.util.Calendar.class);

  @Override
  @SuppressWarnings("unchecked") // Each branch has checked what T is.
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
    Class<? super T> type = token.getRawType();
    if (type.isAnnotationPresent(JsonAdapter.class) || type.isPrimitive() || type.isArray()) {
      return null;
    }
    if (Enum.class.isAssignableFrom(type)) {
      return knownConstants(gson.getDelegateAdapter(this, token), type).nullSafe();
    }
    if (type == Optional.class) {
      Type content =
          token.getType() instanceof ParameterizedType generic
              ? generic.getActualTypeArguments()[0]
              : Object.class;
      return (TypeAdapter<T>) optional(gson.getAdapter(TypeToken.get(content)));
    }
    if (ABSTRACT_BUT_KNOWN.stream().anyMatch(known -> known.isAssignableFrom(type))) {
      return null;
    }
    if (type.isSealed()) {
      return new SealedAdapter<>(gson, this, token).nullSafe();
    }
    checkArgument(
        !Modifier.isAbstract(type.getModifiers()),
        "%s is abstract, so it could not be read back. Seal it, use a concrete type, or give a"
            + " Codec",
        type.getName());
    return null;
  }

  private static <T> TypeAdapter<T> knownConstants(TypeAdapter<T> lenient, Class<?> type) {
    return new TypeAdapter<>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        lenient.write(out, value);
      }

      @Override
      public T read(JsonReader in) throws IOException {
        String name = in.nextString();
        T constant = lenient.fromJsonTree(new com.google.gson.JsonPrimitive(name));
        if (constant == null) {
          throw new JsonParseException(type.getSimpleName() + " has no constant " + name);
        }
        return constant;
      }
    };
  }

  private static <T> TypeAdapter<Optional<T>> optional(TypeAdapter<T> content) {
    return new TypeAdapter<>() {
      @Override
      @SuppressWarnings("NullableOptional") // A field may hold null.
      public void write(JsonWriter out, @Nullable Optional<T> value) throws IOException {
        content.write(out, value == null ? null : value.orElse(null));
      }

      @Override
      public Optional<T> read(JsonReader in) throws IOException {
        return Optional.ofNullable(content.read(in));
      }
    };
  }
}
