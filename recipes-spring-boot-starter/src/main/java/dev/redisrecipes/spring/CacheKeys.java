package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import com.google.common.hash.Hashing;
import dev.redisrecipes.spi.Limits;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * Turns the keys of Spring's caches into text that is the same on every instance. {@code toString}
 * alone would give the arguments ("a, b", "c") and ("a", "b, c") one entry.
 */
final class CacheKeys {
  private static final Escaper ESCAPER =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape(',', "\\,")
          .addEscape('[', "\\[")
          .addEscape(']', "\\]")
          .build();

  private CacheKeys() {}

  static String text(Object key) {
    String text = part(key);
    if (text.isEmpty()) {
      return "\\empty";
    }
    return Utf8.encodedLength(text) > Limits.MAX_NAME_BYTES
        ? "\\#" + Hashing.sha256().hashString(text, UTF_8)
        : text;
  }

  private static String part(@Nullable Object key) {
    if (key == null) {
      return "\\null";
    } else if (key instanceof CharSequence || key instanceof Number) {
      return ESCAPER.escape(key.toString());
    } else if (key instanceof SimpleKey) {
      return part(new DirectFieldAccessor(key).getPropertyValue("params"));
    } else if (key instanceof Record) {
      DirectFieldAccessor fields = new DirectFieldAccessor(key);
      return key.getClass().getSimpleName()
          + part(
              Arrays.stream(key.getClass().getRecordComponents())
                  .map(field -> fields.getPropertyValue(field.getName()))
                  .toList());
    } else if (key.getClass().isArray()) {
      return part(Arrays.asList(ObjectUtils.toObjectArray(key)));
    } else if (key instanceof Optional<?> optional) {
      return part(optional.stream().toList());
    } else if (key instanceof Map<?, ?> map) {
      return part(map.entrySet());
    } else if (key instanceof Map.Entry<?, ?> entry) {
      return part(Arrays.asList(entry.getKey(), entry.getValue()));
    } else if (key instanceof Collection<?> items) {
      Stream<String> parts = items.stream().map(CacheKeys::part);
      return (key instanceof Set ? parts.sorted() : parts)
          .map(each -> each.isEmpty() ? "\\empty" : each)
          .collect(Collectors.joining(",", "[", "]"));
    } else if (key instanceof Enum<?> constant) {
      return constant.name();
    } else if (key instanceof Date date && key.getClass() == Date.class) {
      return date.toInstant().toString();
    }
    checkArgument(
        ClassUtils.getMethod(key.getClass(), "toString").getDeclaringClass() != Object.class,
        "A %s cannot be a cache key, since it has no toString. Add one, make it a record, or give a"
            + " key expression",
        key.getClass().getName());
    return ESCAPER.escape(key.toString());
  }
}
