package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.Codec;
import java.lang.reflect.Type;
import java.util.function.Function;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.ThrowingFunction;

/** Codecs on the application's own mapper, of Jackson 3 or else of Jackson 2. */
record JacksonCodecs(Function<Type, Codec<Object>> codecs) implements Codec.Factory {
  static JacksonCodecs from(ApplicationContext context) {
    if (hasBean(context, "tools.jackson.databind.ObjectMapper")) {
      return Jackson3.from(context);
    }
    checkState(
        hasBean(context, "com.fasterxml.jackson.databind.ObjectMapper"),
        "recipes.codec is jackson, but the application has no Jackson mapper bean");
    return Jackson2.from(context);
  }

  @Override
  @SuppressWarnings("unchecked") // The mapper reads exactly this class.
  public <T> Codec<T> codecFor(Class<T> type) {
    return (Codec<T>) codecs.apply(type);
  }

  @Override
  public Codec<?> codecForGeneric(Type type) {
    return codecs.apply(type);
  }

  private static boolean hasBean(ApplicationContext context, String type) {
    ClassLoader loader = context.getClassLoader();
    return ClassUtils.isPresent(type, loader)
        && context.getBeanProvider(ClassUtils.resolveClassName(type, loader)).getIfAvailable()
            != null;
  }

  private static final class Jackson3 {
    static JacksonCodecs from(ApplicationContext context) {
      var mapper = context.getBean(tools.jackson.databind.ObjectMapper.class);
      return new JacksonCodecs(
          type -> {
            var declared = mapper.constructType(type);
            var reader = mapper.readerFor(declared);
            return Codec.of(mapper.writerFor(declared)::writeValueAsBytes, reader::readValue);
          });
    }
  }

  private static final class Jackson2 {
    static JacksonCodecs from(ApplicationContext context) {
      var mapper = context.getBean(com.fasterxml.jackson.databind.ObjectMapper.class);
      return new JacksonCodecs(
          type -> {
            var declared = mapper.constructType(type);
            var reader = mapper.readerFor(declared);
            return Codec.of(
                ThrowingFunction.of(mapper.writerFor(declared)::writeValueAsBytes),
                ThrowingFunction.<byte[], Object>of(reader::readValue));
          });
    }
  }
}
