package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkArgument;

import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.TypeOf;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.web.Cache;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.CacheManager;

/**
 * Spring's caching on {@link Cache}. A miss of {@code @Cacheable} is loaded once across all
 * instances, a slow load never overwrites a later eviction, and reads go to the method while Redis
 * is down. A value is decoded to the type that the method declares, never to one named in the data.
 */
public final class RecipesCacheManager implements CacheManager {
  private record Typed(String name, Type type) {}

  private final Recipes recipes;
  private final RecipesProperties.Caches settings;
  private final Map<String, SpringCache> caches = new ConcurrentHashMap<>();
  private final Map<Typed, Cache<Object>> handles = new ConcurrentHashMap<>();
  private final Set<Typed> declared = ConcurrentHashMap.newKeySet();

  RecipesCacheManager(Recipes recipes, RecipesProperties.Caches settings) {
    this.recipes = recipes;
    this.settings = settings;
  }

  /** A cache whose values have the type that its annotated methods declare. */
  @Override
  public org.springframework.cache.Cache getCache(String name) {
    return caches.computeIfAbsent(
        Limits.name(name, "name of the cache"),
        ignored -> new SpringCache(this, name, null, false));
  }

  /** A cache whose values have this type, which may come from a {@link TypeOf}. */
  public org.springframework.cache.Cache getCache(String name, Type type) {
    return new SpringCache(this, getCache(name).getName(), type, false);
  }

  @Override
  public Collection<String> getCacheNames() {
    return Set.copyOf(caches.keySet());
  }

  /** Refuses a type that cannot be stored. */
  void declare(String name, Type type) {
    var unused = handle(getCache(name).getName(), type);
    declared.add(new Typed(name, type));
  }

  /** The type that the methods of a cache declare, if they agree. */
  Optional<Type> typeOf(String name) {
    List<Type> types =
        declared.stream().filter(each -> each.name().equals(name)).map(Typed::type).toList();
    return types.size() == 1 ? Optional.of(types.get(0)) : Optional.empty();
  }

  Cache<Object> handle(String name, Type type) {
    return handles.computeIfAbsent(
        new Typed(name, type),
        ignored -> settings.build(Cache.builder(recipes, name, faithful(type)), name));
  }

  /** Runs work that blocks, for a caller that must not. */
  Executor background() {
    return recipes.backend().timers()::callBack;
  }

  /**
   * Refuses a value that a hit would return as another class, as it would a subclass's, or an
   * {@code Integer} in a {@code Map<String, Object>}.
   */
  private Codec<Object> faithful(Type type) {
    Codec<Object> codec = DeclaredTypes.codec(recipes, type);
    return Codec.of(
        value -> {
          byte[] bytes = codec.encode(value);
          Set<Class<?>> written = classesIn(value);
          Set<Class<?>> read = classesIn(codec.decode(bytes));
          checkArgument(
              written.equals(read),
              "it would not read back as what it is: the declared type %s turns %s into %s. Declare"
                  + " the exact type, such as a record",
              type.getTypeName(),
              written,
              read);
          return bytes;
        },
        codec::decode);
  }

  private static Set<Class<?>> classesIn(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return classesIn(List.of(map.keySet(), map.values()));
    }
    if (value instanceof Object[] items) {
      return classesIn(Arrays.asList(items));
    }
    if (value instanceof Optional<?> optional) {
      return classesIn(optional.orElse(null));
    }
    if (value instanceof Collection<?> items) {
      return items.stream().flatMap(item -> classesIn(item).stream()).collect(Collectors.toSet());
    }
    return value == null ? Set.of() : Set.of(value.getClass());
  }
}
