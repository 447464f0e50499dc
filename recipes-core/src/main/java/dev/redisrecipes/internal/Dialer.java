package dev.redisrecipes.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.redisrecipes.RecipesException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** Opens connections as a URI and the builder describe them, and finds out what is behind them. */
public final class Dialer {
  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(2);

  private final RedisUri uri;
  private final Duration patience;
  private final @Nullable SSLContext sslContext;
  private final SSLParameters sslChoices;
  private final JedisClientConfig servers;
  private final JedisClientConfig sentinels;

  public Dialer(
      RedisUri uri,
      Duration timeLimit,
      @Nullable SSLContext sslContext,
      SSLParameters sslChoices,
      @Nullable Supplier<RedisCredentials> credentials,
      @Nullable Supplier<RedisCredentials> sentinelCredentials) {
    checkArgument(sslContext == null || uri.tls, "An SSLContext needs a rediss:// URI");
    this.uri = uri;
    this.patience = Collections.min(List.of(timeLimit.plusMillis(250), LONGEST_CONNECT));
    this.sslContext = sslContext;
    this.sslChoices = sslChoices;
    this.servers =
        config(
            requireNonNullElse(
                credentials, () -> new DefaultRedisCredentials(uri.user, uri.password)),
            uri.database);
    this.sentinels =
        config(
            requireNonNullElse(
                sentinelCredentials, () -> new DefaultRedisCredentials(null, (char[]) null)),
            0);
  }

  public Topology discover(Engine engine) {
    if (uri.primaryName != null) {
      return new SentinelTopology(
          engine,
          uri.primaryName,
          uri.hosts,
          address -> new Connection(address, sentinels),
          this::open);
    }
    if (isCluster()) {
      return new ClusterTopology(engine, uri.hosts, this::open);
    }
    checkArgument(
        uri.hosts.size() == 1,
        "Several servers were given, but they are not a cluster. For Sentinels use"
            + " redis-sentinel://");
    return new AddressTopology(engine, new Endpoint(uri.hosts.get(0), this::open), this::open);
  }

  private Connection open(HostAndPort address) {
    return new Connection(address, servers);
  }

  private boolean isCluster() {
    RecipesException failure = null;
    for (HostAndPort host : uri.hosts) {
      Endpoint seed = new Endpoint(host, this::open);
      try {
        Answer slots = seed.ask(patience, "CLUSTER", "SLOTS");
        if (slots.error().startsWith("NOAUTH")) {
          throw new JedisDataException(slots.error());
        }
        if (!slots.isError() || slots.error().contains("cluster support disabled")) {
          return !slots.isError();
        }
        Map<String, String> server = seed.ask(patience, "INFO", "server").info();
        checkArgument(
            !server.containsValue("sentinel"),
            "%s is a Sentinel: use redis-sentinel://%s#name",
            host,
            host);
        return server.containsValue("cluster");
      } catch (JedisException e) {
        failure = Errors.cannotConnect(host, e);
      } finally {
        seed.close();
      }
    }
    throw requireNonNull(failure);
  }

  // The successor of these TLS settings cannot take an SSLContext.
  @SuppressWarnings("deprecation")
  private JedisClientConfig config(Supplier<RedisCredentials> credentials, int database) {
    SSLParameters verifyHost =
        new SSLParameters(sslChoices.getCipherSuites(), sslChoices.getProtocols());
    verifyHost.setEndpointIdentificationAlgorithm("HTTPS");
    return DefaultJedisClientConfig.builder()
        .credentialsProvider(credentials)
        .database(database)
        .protocol(uri.protocol)
        .timeoutMillis((int) patience.toMillis())
        .ssl(uri.tls)
        .sslParameters(verifyHost)
        .sslSocketFactory(sslContext == null ? null : sslContext.getSocketFactory())
        .build();
  }
}
