package dev.redisrecipes;

import java.net.URI;
import java.util.List;
import java.util.Set;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.util.Pool;

/** The clients that a user would pass in, by the names that the Jedis on the class path has. */
final class UsersJedis {
  private static final boolean BEFORE_7 =
      UnifiedJedis.class.getResource("RedisClient.class") == null;

  private UsersJedis() {}

  static UnifiedJedis pooled(URI uri) {
    return BEFORE_7 ? old("JedisPooled", List.of(URI.class), uri) : Current.pooled(uri);
  }

  @SuppressWarnings("unchecked") // Both kinds of client have this method, and no common type has.
  static Pool<Connection> poolOf(UnifiedJedis pooled) throws ReflectiveOperationException {
    return (Pool<Connection>) pooled.getClass().getMethod("getPool").invoke(pooled);
  }

  static UnifiedJedis on(ConnectionProvider provider) {
    return BEFORE_7
        ? old("UnifiedJedis", List.of(ConnectionProvider.class), provider)
        : Current.on(provider);
  }

  static UnifiedJedis cluster(HostAndPort seed) {
    return BEFORE_7 ? old("JedisCluster", List.of(HostAndPort.class), seed) : Current.cluster(seed);
  }

  static UnifiedJedis sentinel(String name, HostAndPort sentinel) {
    JedisClientConfig plain = DefaultJedisClientConfig.builder().build();
    return BEFORE_7
        ? old(
            "JedisSentineled",
            List.of(String.class, JedisClientConfig.class, Set.class, JedisClientConfig.class),
            name,
            plain,
            Set.of(sentinel),
            plain)
        : Current.sentinel(name, sentinel);
  }

  private static UnifiedJedis old(String name, List<Class<?>> types, Object... arguments) {
    try {
      return Class.forName("redis.clients.jedis." + name)
          .asSubclass(UnifiedJedis.class)
          .getConstructor(types.toArray(Class<?>[]::new))
          .newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Apart, so that an old Jedis never has to link it. */
  private static final class Current {
    static UnifiedJedis pooled(URI uri) {
      return RedisClient.create(uri);
    }

    static UnifiedJedis on(ConnectionProvider provider) {
      return RedisClient.builder().connectionProvider(provider).build();
    }

    static UnifiedJedis cluster(HostAndPort seed) {
      return RedisClusterClient.create(seed);
    }

    static UnifiedJedis sentinel(String name, HostAndPort sentinel) {
      return RedisSentinelClient.builder().masterName(name).sentinels(Set.of(sentinel)).build();
    }
  }
}
