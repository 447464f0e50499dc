package dev.redisrecipes.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.net.Socket;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.pool2.PooledObjectFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;

/**
 * Learns from a user's Jedis client how to connect. Jedis 6 to 8 offer no public way to a client's
 * provider, its Sentinels or a connection's socket, so every use of reflection is here.
 */
public final class JedisClients {
  private static final Field SOCKET = field(Connection.class, "socket");

  private JedisClients() {}

  public static Function<Engine, Topology> topologyOf(
      UnifiedJedis jedis, boolean readsFromReplicas) {
    Object provider =
        read(
            field(UnifiedJedis.class, "provider"),
            requireNonNull(jedis, "The Jedis client is null"));
    if (provider instanceof ClusterConnectionProvider cluster) {
      return engine ->
          new ClusterTopology(
              engine,
              cluster.getNodes().keySet().stream().map(HostAndPort::from).toList(),
              address -> openInCluster(cluster, address));
    }
    if (provider instanceof SentineledConnectionProvider sentineled) {
      return engine -> followSentinels(engine, sentineled);
    }
    checkArgument(
        provider != null,
        "This Jedis client has one connection and no way to open another. Use a pooled client, or"
            + " Recipes.connect");
    checkArgument(
        !readsFromReplicas,
        "This Jedis client reaches only one server. To read from replicas, use Recipes.connect");
    Endpoint endpoint =
        provider instanceof PooledConnectionProvider pooled
            ? new Endpoint(nameOf(pooled), () -> open(pooled.getPool().getFactory()), false)
            : new Endpoint(
                "the Jedis client's server", ((ConnectionProvider) provider)::getConnection, true);
    return engine ->
        new AddressTopology(
            engine,
            endpoint,
            address -> {
              throw new IllegalStateException("No replica is read from");
            });
  }

  static @Nullable Socket socketOf(Connection connection) {
    return (Socket) read(SOCKET, connection);
  }

  private static String nameOf(PooledConnectionProvider pooled) {
    return pooled.getConnectionMap().keySet().iterator().next() instanceof HostAndPort address
        ? address.toString()
        : "the Jedis client's server";
  }

  private static Connection openInCluster(ClusterConnectionProvider cluster, HostAndPort address) {
    if (!cluster.getNodes().containsKey(address.toString())) {
      // Makes the client set up a pool for the node, which is then new and so has room.
      cluster.getConnection(address).close();
    }
    return open(
        requireNonNull(
                cluster.getNodes().get(address.toString()), "The client has just dropped the node")
            .getFactory());
  }

  private static Connection open(PooledObjectFactory<Connection> factory) {
    try {
      return factory.makeObject().getObject();
    } catch (Exception e) {
      throw e instanceof JedisException jedis ? jedis : new JedisConnectionException(e);
    }
  }

  private static Topology followSentinels(Engine engine, SentineledConnectionProvider provider) {
    Function<String, Object> setting =
        name ->
            requireNonNull(read(field(SentineledConnectionProvider.class, name), provider), name);
    JedisClientConfig servers = (JedisClientConfig) setting.apply("masterClientConfig");
    JedisClientConfig sentinels = (JedisClientConfig) setting.apply("sentinelClientConfig");
    List<HostAndPort> seeds =
        ((Collection<?>) setting.apply("sentinelListeners"))
            .stream()
                .map(
                    listener ->
                        (HostAndPort)
                            requireNonNull(read(field(listener.getClass(), "node"), listener)))
                .toList();
    return new SentinelTopology(
        engine,
        (String) setting.apply("masterName"),
        seeds,
        address -> new Connection(address, sentinels),
        address -> new Connection(address, servers));
  }

  private static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(
          "This version of Jedis is not supported; use one from 6.0 to 8", e);
    }
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("The field was made accessible", e);
    }
  }
}
