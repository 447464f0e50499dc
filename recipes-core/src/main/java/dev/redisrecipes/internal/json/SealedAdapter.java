package dev.redisrecipes.internal.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a sealed type as <code>{"SimpleName": value}</code>, and an enum among its cases as the
 * bare constant. The name only ever chooses among the permitted classes.
 */
final class SealedAdapter<T> extends TypeAdapter<T> {
  private record Case<T>(Class<?> type, TypeAdapter<T> adapter) {}

  private final String sealedName;
  private final Map<String, Case<T>> cases = new HashMap<>();
  private final Map<String, T> constants = new HashMap<>();

  SealedAdapter(Gson gson, TypeAdapterFactory self, TypeToken<T> token) {
    sealedName = token.getRawType().getSimpleName();
    addCases(gson, self, token.getRawType(), token.getType());
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // Every permitted class is a T.
  private void addCases(Gson gson, TypeAdapterFactory self, Class<?> type, Type root) {
    if (type.isEnum()) {
      for (T constant : (T[]) type.getEnumConstants()) {
        requireUnique(constants.put(gson.toJsonTree(constant).getAsString(), constant), constant);
      }
      return;
    }
    for (Class<?> permitted : type.isSealed() ? type.getPermittedSubclasses() : new Class<?>[0]) {
      addCases(gson, self, permitted, root);
    }
    if (!type.isSealed() || !Modifier.isAbstract(type.getModifiers())) {
      // Carries the type arguments of, say, Result<Email> over to its cases.
      TypeToken<T> token =
          (TypeToken<T>)
              TypeToken.get(
                  com.google.common.reflect.TypeToken.of(root).getSubtype((Class) type).getType());
      Case<T> earlier =
          cases.put(
              type.getSimpleName(),
              new Case<>(
                  type,
                  type.isSealed() ? gson.getDelegateAdapter(self, token) : gson.getAdapter(token)));
      requireUnique(earlier == null ? null : earlier.type(), type);
    }
  }

  private void requireUnique(@Nullable Object earlier, Object added) {
    checkArgument(
        earlier == null || earlier.equals(added),
        "Two cases of %s have the same name: %s and %s",
        sealedName,
        earlier,
        added);
  }

  @Override
  public void write(JsonWriter out, T value) throws IOException {
    if (value instanceof Enum<?>) {
      out.value(
          constants.entrySet().stream()
              .filter(entry -> entry.getValue().equals(value))
              .findAny()
              .orElseThrow()
              .getKey());
      return;
    }
    String name = value.getClass().getSimpleName();
    Case<T> known = cases.get(name);
    checkArgument(
        known != null && known.type() == value.getClass(),
        "%s is not a permitted case of %s",
        value.getClass().getName(),
        sealedName);
    known.adapter().write(out.beginObject().name(name), value);
    out.endObject();
  }

  @Override
  public T read(JsonReader in) throws IOException {
    if (in.peek() == JsonToken.STRING) {
      return lookUp(constants, in.nextString());
    }
    in.beginObject();
    T value = lookUp(cases, in.nextName()).adapter().read(in);
    in.endObject();
    return value;
  }

  private <V> V lookUp(Map<String, V> known, String name) {
    V found = known.get(name);
    if (found == null) {
      throw new JsonParseException(sealedName + " has no case " + name);
    }
    return found;
  }
}
