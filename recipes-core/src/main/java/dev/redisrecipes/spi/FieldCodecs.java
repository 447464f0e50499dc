package dev.redisrecipes.spi;

import dev.redisrecipes.Codec;
import dev.redisrecipes.internal.json.Json;
import java.lang.reflect.Field;

/** JSON for one field of a class, exactly as {@link Codec#json} writes it within the whole. */
public final class FieldCodecs {
  private FieldCodecs() {}

  public static Codec<Object> json(Field field) {
    return Json.codec(field.getGenericType());
  }
}
