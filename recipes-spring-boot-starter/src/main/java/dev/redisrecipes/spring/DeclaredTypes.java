package dev.redisrecipes.spring;

import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** The types that methods declare for what is stored, since the data never names its class. */
final class DeclaredTypes {
  private DeclaredTypes() {}

  /**
   * What Spring caches of a method's result: the content of an optional, a future or a publisher.
   */
  static Type cachedBy(Method method, Class<?> beanType) {
    ResolvableType type = ResolvableType.forMethodReturnType(method, beanType);
    Class<?> raw = type.toClass();
    ReactiveAdapter reactive = ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw);
    if (reactive != null && reactive.isMultiValue()) {
      return exact(ResolvableType.forClassWithGenerics(List.class, type.getGeneric()));
    }
    boolean wraps = reactive != null || raw == Optional.class || raw == CompletableFuture.class;
    return exact(wraps ? type.getGeneric() : type);
  }

  /** The type with each variable and wildcard replaced by its class or bound. */
  static Type exact(ResolvableType type) {
    return resolved(type).getType();
  }

  private static ResolvableType resolved(ResolvableType type) {
    Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    if (raw.getTypeParameters().length == 0 || Enum.class.isAssignableFrom(raw)) {
      return ResolvableType.forClass(raw);
    }
    return ResolvableType.forClassWithGenerics(
        raw,
        Arrays.stream(type.getGenerics())
            .map(DeclaredTypes::resolved)
            .toArray(ResolvableType[]::new));
  }

  @SuppressWarnings("unchecked") // Reflection has matched the values to the type.
  static Codec<Object> codec(Recipes recipes, Type type) {
    return (Codec<Object>) recipes.backend().codecOf(type);
  }
}
