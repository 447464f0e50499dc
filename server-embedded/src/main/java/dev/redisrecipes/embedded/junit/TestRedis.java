package dev.redisrecipes.embedded.junit;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The server that a test was given. */
public final class TestRedis implements AutoCloseable {
  /** The system property that chooses the server; {@link RedisTest} lists its values. */
  public static final String PROPERTY = "redis.test.server";

  private final URI uri;
  private final Runnable stop;
  private final @Nullable EmbeddedRedis embedded;
  private final String namespace = "test-" + UUID.randomUUID();

  TestRedis(URI uri, Runnable stop, @Nullable EmbeddedRedis embedded) {
    this.uri = uri;
    this.stop = stop;
    this.embedded = embedded;
  }

  /** Starts or finds the server that a value of {@link #PROPERTY} names. */
  public static TestRedis start(String choice) {
    String[] parts = choice.strip().split(":", 2);
    return switch (parts[0].toLowerCase(Locale.ROOT)) {
      case "", "embedded" -> of(EmbeddedRedis.start());
      case "embedded-cluster" -> of(EmbeddedRedis.builder().refuseEmptiedKeys().start());
      case "process" -> {
        RedisProcess process =
            RedisProcess.start(parts.length > 1 ? parts[1] : RedisProcess.executable(), List.of());
        yield new TestRedis(process.uri(), process::close, null);
      }
      case "container" -> RedisContainer.start(parts.length > 1 ? parts[1] : "redis:7.2");
      case "redis", "rediss", "redis-sentinel" ->
          new TestRedis(parse(choice.strip()), () -> {}, null);
      default ->
          throw new IllegalArgumentException(
              PROPERTY
                  + " must be embedded, embedded-cluster, process, container or a redis:// URI, but"
                  + " starts with '"
                  + parts[0]
                  + "'");
    };
  }

  private static TestRedis of(EmbeddedRedis server) {
    return new TestRedis(server.uri(), server::close, server);
  }

  private static URI parse(String uri) {
    try {
      return new URI(uri);
    } catch (URISyntaxException e) {
      // The exception's own message holds the password.
      throw new IllegalArgumentException(PROPERTY + " is not a URI: " + e.getReason());
    }
  }

  public URI uri() {
    return uri;
  }

  /** A key prefix that no other test has, for a server that may be shared. */
  public String namespace() {
    return namespace;
  }

  /** The server's controls, if it is embedded. */
  public Optional<EmbeddedRedis> embedded() {
    return Optional.ofNullable(embedded);
  }

  /** Stops the server, if it was started here. */
  @Override
  public void close() {
    stop.run();
  }
}
