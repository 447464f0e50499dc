package dev.redisrecipes.embedded.junit;

import dev.redisrecipes.embedded.EmbeddedRedis;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Resolves the parameters of {@link RedisTest}. */
final class RedisExtension implements ParameterResolver {
  private static final ExtensionContext.Namespace SERVERS =
      ExtensionContext.Namespace.create(RedisExtension.class);

  // JUnit before 5.13, which Spring Boot 3.5 pins, closes only a CloseableResource.
  @SuppressWarnings("deprecation")
  private record Stored(TestRedis server)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() {
      server.close();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == TestRedis.class || type == EmbeddedRedis.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    String choice =
        context.getConfigurationParameter(TestRedis.PROPERTY).orElse("embedded").strip();
    if (parameter.getParameter().getType() == TestRedis.class) {
      return server(choice, context);
    }
    return server(choice.startsWith("embedded") ? choice : "embedded", context)
        .embedded()
        .orElseThrow();
  }

  private static TestRedis server(String choice, ExtensionContext context) {
    return context
        .getStore(SERVERS)
        .getOrComputeIfAbsent(choice, ignored -> new Stored(TestRedis.start(choice)), Stored.class)
        .server();
  }
}
