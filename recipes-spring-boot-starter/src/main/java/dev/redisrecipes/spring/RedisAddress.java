package dev.redisrecipes.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.redisrecipes.Recipes;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslOptions;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.RedisCredentials;

/** Where the servers are, and how to log in. It is no record, since that would print passwords. */
final class RedisAddress {
  /** A bean that may know the address. The first that does outranks the properties. */
  interface Source {
    Optional<RedisAddress> find();
  }

  private final List<String> hosts;
  private final int database;
  private String login = "";
  private boolean tls;
  private @Nullable SslBundle bundle;
  private @Nullable String primaryName;
  private @Nullable RedisCredentials sentinelLogin;

  /** One server, or the seeds of a cluster, each as {@code host:port}. */
  RedisAddress(List<String> hosts, int database) {
    this.hosts = hosts;
    this.database = database;
  }

  static String host(String name, int port) {
    return com.google.common.net.HostAndPort.fromParts(name.strip(), port).toString();
  }

  /**
   * Boot makes a connection-details bean from the properties too, but leaves TLS out of it for a
   * URL.
   */
  static boolean isFromProperties(Object details) {
    return details
        .getClass()
        .getName()
        .matches("org\\.springframework\\.boot\\..*\\.Properties\\w+");
  }

  /** Makes the hosts Sentinels. */
  RedisAddress watching(String primary, @Nullable String user, @Nullable String password) {
    primaryName = primary;
    sentinelLogin =
        Strings.isNullOrEmpty(password)
            ? null
            : new DefaultRedisCredentials(Strings.emptyToNull(user), password);
    return this;
  }

  RedisAddress withLogin(@Nullable String user, @Nullable String password) {
    return withEncodedLogin(encode(user) + ":" + encode(password));
  }

  RedisAddress withEncodedLogin(String userInfo) {
    login = userInfo;
    return this;
  }

  RedisAddress withTls(boolean enabled, @Nullable SslBundle trust) {
    tls = enabled;
    bundle = trust;
    return this;
  }

  String uri() {
    return (tls ? "rediss" : "redis")
        + (primaryName == null ? "://" : "-sentinel://")
        + login
        + "@"
        + String.join(",", hosts)
        + "/"
        + database
        + (primaryName == null ? "" : "#" + encode(primaryName));
  }

  /** Sets what a URI cannot say. */
  void secure(Recipes.Builder builder) {
    if (tls && bundle != null) {
      SslOptions options = bundle.getOptions();
      builder.sslContext(
          bundle.createSslContext(),
          new SSLParameters(options.getCiphers(), options.getEnabledProtocols()));
    }
    RedisCredentials credentials = sentinelLogin;
    if (credentials != null) {
      builder.sentinelCredentials(() -> credentials);
    }
  }

  private static String encode(@Nullable String text) {
    return URLEncoder.encode(Strings.nullToEmpty(text), UTF_8).replace("+", "%20");
  }
}
