package dev.redisrecipes;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.internal.Dialer;
import dev.redisrecipes.internal.Engine;
import dev.redisrecipes.internal.JedisClients;
import dev.redisrecipes.internal.RedisUri;
import dev.redisrecipes.internal.Settings;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Meters;
import java.net.URI;
import java.time.Duration;
import java.util.SortedMap;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.UnifiedJedis;

/**
 * A service's connection to Redis or Valkey 6.2 or newer: standalone, Sentinel or Cluster. Make
 * one, share it between threads and recipes, and close it on shutdown.
 *
 * <p>A call rides out lost connections, redirects and failovers within its time limit. If it
 * cannot, it ends in {@link UnavailableException} when a write surely was not applied, and in
 * {@link OutcomeUnknownException} when it may have been.
 */
public final class Recipes implements AutoCloseable {
  private final Backend backend;

  private Recipes(Backend backend) {
    this.backend = backend;
  }

  /** Connects with the default settings; see {@link Builder#connect(String, String...)}. */
  public static Recipes connect(String uri) {
    return builder().connect(uri);
  }

  /** Connects with the default settings; see {@link Builder#connect(String, String...)}. */
  public static Recipes connect(URI uri) {
    return builder().connect(uri);
  }

  /** Follows a Jedis client, with the default settings; see {@link Builder#using}. */
  public static Recipes using(UnifiedJedis jedis) {
    return builder().using(jedis);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Makes every waiter, worker and lease ask Redis now, for tests that move the server's clock. */
  public void recheck() {
    backend.recheck();
  }

  /**
   * The keys and memory of the namespace, for each kind of key, such as {@code lock} or {@code
   * queue}. It scans every primary in small steps, so its time grows with the server's keys, and it
   * is no snapshot.
   */
  public SortedMap<String, Usage> usage() {
    return backend.sweeper().usage();
  }

  /**
   * Asks every primary for a sign of life, for a health check.
   *
   * @throws UnavailableException unless all answer within this limit
   */
  public void ping(Duration limit) {
    backend.ping(limit);
  }

  /** What a recipe of your own is written with. */
  public Backend backend() {
    return backend;
  }

  /** Releases every lease, ends every wait, and stops all threads and connections of its own. */
  @Override
  public void close() {
    backend.close();
  }

  /** The settings of a {@link Recipes}. */
  public static final class Builder {
    private String namespace = "recipes";
    private Codec.Factory codecs = Codec::json;
    private Durability durability = Durability.automatic();
    private Duration timeLimit = Duration.ofSeconds(5);
    private boolean readsFromReplicas;
    private boolean allowsEviction;
    private @Nullable Metrics metrics;
    private @Nullable SSLContext sslContext;
    private SSLParameters sslChoices = new SSLParameters();
    private @Nullable Supplier<RedisCredentials> credentials;
    private @Nullable Supplier<RedisCredentials> sentinelCredentials;

    private Builder() {}

    /** The start of every key, {@code recipes} by default. Only clients of one namespace meet. */
    public Builder namespace(String namespace) {
      this.namespace = Limits.name(namespace, "namespace");
      return this;
    }

    /**
     * Encodes values other than {@code String} and {@code byte[]}; by default {@link Codec#json}.
     */
    public Builder codec(Codec.Factory codecs) {
      this.codecs = requireNonNull(codecs, "codecs");
      return this;
    }

    /** What confirms a vital write; by default {@link Durability#automatic}. */
    public Builder durability(Durability durability) {
      this.durability = requireNonNull(durability, "durability");
      return this;
    }

    /** How long one call may take with its retries: from 10 ms to an hour, 5 s by default. */
    public Builder timeLimit(Duration timeLimit) {
      this.timeLimit =
          Limits.between(timeLimit, Duration.ofMillis(10), Duration.ofHours(1), "time limit");
      return this;
    }

    /** Lets replicas serve reads, which may then miss the latest writes. */
    public Builder readFromReplicas() {
      readsFromReplicas = true;
      return this;
    }

    /**
     * Works even on a server that evicts any key when full, and so may free a lock or lose a job.
     */
    public Builder allowEviction() {
      allowsEviction = true;
      return this;
    }

    /** Reports waits, holds, jobs, cache hits, retries and batches. Off by default. */
    public Builder metrics(Metrics metrics) {
      this.metrics = requireNonNull(metrics, "metrics");
      return this;
    }

    /** The trust and keys for a {@code rediss://} URI. The server's name is always verified. */
    public Builder sslContext(SSLContext sslContext) {
      this.sslContext = requireNonNull(sslContext, "sslContext");
      return this;
    }

    /**
     * As {@link #sslContext(SSLContext)}, with only the protocols and cipher suites of these
     * parameters.
     */
    public Builder sslContext(SSLContext sslContext, SSLParameters choices) {
      sslChoices = new SSLParameters(choices.getCipherSuites(), choices.getProtocols());
      return sslContext(sslContext);
    }

    /** Asked for each new connection, in place of the URI's user and password. */
    public Builder credentials(Supplier<RedisCredentials> credentials) {
      this.credentials = requireNonNull(credentials, "credentials");
      return this;
    }

    /** For Sentinels that demand a password. Those in the URI are the primary's. */
    public Builder sentinelCredentials(Supplier<RedisCredentials> credentials) {
      this.sentinelCredentials = requireNonNull(credentials, "credentials");
      return this;
    }

    /** See {@link #connect(String, String...)}. */
    public Recipes connect(URI uri) {
      return connect(uri.toString());
    }

    /**
     * Connects now, and finds out whether the server is a cluster.
     *
     * @param uri {@code redis://[user:password@]host[:port][/database]}, {@code rediss://} for TLS,
     *     or {@code redis-sentinel://host:port,host:port#primary}
     * @param moreSeeds other nodes of the cluster or other Sentinels, as {@code host:port} or as
     *     URIs
     * @throws UnavailableException if no server answers, or it refuses the connection
     */
    public Recipes connect(String uri, String... moreSeeds) {
      Dialer dialer =
          new Dialer(
              RedisUri.parse(uri, moreSeeds),
              timeLimit,
              sslContext,
              sslChoices,
              credentials,
              sentinelCredentials);
      Engine engine = new Engine(settings(), dialer::discover);
      try {
        engine.verify();
      } catch (RuntimeException e) {
        engine.close();
        throw e;
      }
      return new Recipes(new Backend(engine, codecs));
    }

    /**
     * Reaches the servers that a pooled, Sentinel or cluster client reaches, with its credentials
     * and TLS settings. It connects at the first call, on a few connections of its own, so it
     * neither waits for the client's pool nor drains it. The client is never closed.
     */
    public Recipes using(UnifiedJedis jedis) {
      checkState(
          sslContext == null && credentials == null && sentinelCredentials == null,
          "A Jedis client brings its own TLS settings and credentials: set them there");
      return new Recipes(
          new Backend(
              new Engine(settings(), JedisClients.topologyOf(jedis, readsFromReplicas)), codecs));
    }

    private Settings settings() {
      return new Settings(
          Key.escapeNamespace(namespace),
          durability,
          timeLimit,
          readsFromReplicas,
          allowsEviction,
          new Meters(metrics, namespace));
    }
  }
}
