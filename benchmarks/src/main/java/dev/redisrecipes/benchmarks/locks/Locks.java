package dev.redisrecipes.benchmarks.locks;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** The contenders of the lock scenarios. Every one is checked for exclusion as it runs. */
final class Locks {
  /** Takes a lock, runs the body, and releases it. */
  private interface Guard {
    void run(Runnable body) throws Exception;
  }

  private final Bench bench;
  private final int clients;
  private final IntFunction<String> lockOfThread;

  Locks(Bench bench, int clients, IntFunction<String> lockOfThread) {
    this.bench = bench;
    this.clients = clients;
    this.lockOfThread = lockOfThread;
  }

  Contender recipes() {
    return contender(
        "Recipes (fair)",
        bench::recipes,
        (recipes, name) -> {
          DistributedLock lock = DistributedLock.of(recipes, name);
          return body -> {
            try (Lease unused = lock.acquire()) {
              body.run();
            }
          };
        });
  }

  Contender redisson() {
    return contender("Redisson", bench::redisson, (client, name) -> guard(client.getLock(name)));
  }

  Contender redissonFair() {
    return contender(
        "Redisson (fair)",
        bench::redisson,
        (client, name) -> guard(client.getFairLock("fair:" + name)));
  }

  Contender spring(RedisLockType mode) {
    return contender(
        "Spring " + mode,
        () -> {
          LettuceConnectionFactory connections =
              new LettuceConnectionFactory(bench.uri().getHost(), bench.uri().getPort());
          connections.start();
          bench.<AutoCloseable>closeLater(connections::destroy);
          RedisLockRegistry registry = new RedisLockRegistry(connections, "spring" + mode);
          registry.setRedisLockType(mode);
          bench.<AutoCloseable>closeLater(registry::destroy);
          return registry;
        },
        (registry, name) -> guard(registry.obtain(name)));
  }

  /** The least that a lock can cost: one small script to take it and one to free it. */
  Contender bare() {
    return contender(
        "two bare EVALSHA",
        () -> bench.jedis(1),
        (jedis, name) -> {
          String take =
              jedis.scriptLoad(
                  "return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', 15000) and 1 or 0");
          String free =
              jedis.scriptLoad(
                  "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1]) or"
                      + " 0");
          List<String> keys = List.of("bare:" + name);
          List<String> owner = List.of(UUID.randomUUID().toString());
          return body -> {
            checkState(jedis.evalsha(take, keys, owner).equals(1L));
            body.run();
            checkState(jedis.evalsha(free, keys, owner).equals(1L));
          };
        });
  }

  private <C> Contender contender(
      String title, Supplier<C> connect, BiFunction<C, String, Guard> guardOf) {
    List<C> connected = Stream.generate(connect).limit(clients).toList();
    Map<String, AtomicInteger> holders = new HashMap<>();
    return new Contender(
        title,
        thread -> {
          String name = lockOfThread.apply(thread);
          Guard guard = guardOf.apply(connected.get(thread % clients), name);
          AtomicInteger inside = holders.computeIfAbsent(name, ignored -> new AtomicInteger());
          Runnable body =
              () ->
                  checkState(
                      inside.incrementAndGet() == 1 && inside.decrementAndGet() == 0,
                      "%s let two in",
                      title);
          return () -> guard.run(body);
        });
  }

  private static Guard guard(Lock lock) {
    return body -> {
      lock.lock();
      try {
        body.run();
      } finally {
        lock.unlock();
      }
    };
  }
}
