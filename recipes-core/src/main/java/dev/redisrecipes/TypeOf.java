package dev.redisrecipes;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** Names a generic type, as in {@code new TypeOf<List<Email>>() {}}. */
@SuppressWarnings("UnusedTypeParameter") // It is read by reflection.
public abstract class TypeOf<T> {
  protected TypeOf() {}

  public final Type type() {
    if (getClass().getGenericSuperclass() instanceof ParameterizedType parent) {
      return parent.getActualTypeArguments()[0];
    }
    throw new IllegalArgumentException(
        "TypeOf needs a type argument, as in new TypeOf<List<Email>>() {}");
  }
}
