package dev.redisrecipes.benchmarks.locks;

import static com.google.common.base.Preconditions.checkState;
import static java.time.Duration.ofSeconds;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.DistributedReadWriteLock;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.LeaderElection;
import dev.redisrecipes.locks.Lease;
import dev.redisrecipes.locks.MultiLock;
import dev.redisrecipes.locks.RateLimiter;
import dev.redisrecipes.locks.RunOnce;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/**
 * The calls of the locks that have no scenario of their own. The bare lock is {@code SET NX} and a
 * script that deletes its own value, with no line, token or renewal.
 */
public final class LockCalls extends MainCalls {
  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries)
      throws InterruptedException {
    String release =
        jedis.scriptLoad(
            "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1])");
    SetParams ifFree = new SetParams().nx().px(15_000);
    Predicate<String> take = name -> jedis.set(name, "me", ifFree) != null;
    Consumer<String> free = name -> jedis.evalsha(release, List.of(name), List.of("me"));
    OnEntry bare =
        act(
            i -> {
              if (take.test("lock" + i)) {
                free.accept("lock" + i);
              }
            });

    DistributedLock held = DistributedLock.of(recipes, "held");
    checkState(held.acquire().isHeld());
    jedis.set("held", "me");
    FairSemaphore permits = FairSemaphore.of(recipes, "permits", 4);
    checkState(permits.acquire().isHeld());
    jedis.zadd("permits", 1, "me");
    LeaderElection election = LeaderElection.of(recipes, "chair");
    CountDownLatch elected = new CountDownLatch(1);
    election.stand("me", token -> elected.countDown());
    elected.await();
    RateLimiter limiter = RateLimiter.of(recipes, "api", 1_000_000, ofSeconds(1));
    AtomicLong ticks = new AtomicLong();

    return List.of(
        new Pair(
            "DistributedLock.tryAcquire, close",
            act(i -> DistributedLock.of(recipes, "lock" + i).tryAcquire().ifPresent(Lease::close)),
            "bare lock",
            bare),
        new Pair(
            "DistributedLock.tryAcquire, busy",
            i -> held.tryAcquire().isEmpty(),
            "SET NX",
            i -> !take.test("held")),
        new Pair(
            "DistributedLock.run",
            act(i -> DistributedLock.of(recipes, "lock" + i).run(lease -> {})),
            "bare lock",
            bare),
        new Pair(
            "DistributedLock.asLock",
            act(
                i -> {
                  Lock lock = DistributedLock.of(recipes, "lock" + i).asLock();
                  if (lock.tryLock()) {
                    lock.unlock();
                  }
                }),
            "bare lock",
            bare),
        new Pair(
            "DistributedLock.holders",
            i -> held.holders().size() == 1,
            "GET, PTTL",
            i ->
                inPipeline(
                    jedis,
                    all -> {
                      all.get("held");
                      all.pttl("held");
                    })),
        new Pair(
            "DistributedLock.forceRelease",
            i -> !DistributedLock.of(recipes, "free" + i).forceRelease(),
            "DEL",
            i -> jedis.del("free" + i) == 0),
        new Pair(
            "DistributedReadWriteLock.readLock",
            act(i -> DistributedReadWriteLock.of(recipes, "rw" + i).readLock().acquire().close()),
            "bare lock",
            bare),
        new Pair(
            "DistributedReadWriteLock.writeLock",
            act(i -> DistributedReadWriteLock.of(recipes, "rw" + i).writeLock().acquire().close()),
            "bare lock",
            bare),
        new Pair(
            "MultiLock.acquire, of two",
            act(i -> MultiLock.of(recipes, "a" + i, "b" + i).acquire().close()),
            "two bare locks",
            i -> bare.run(i) && bare.run(-i)),
        new Pair(
            "FairSemaphore.available",
            i -> permits.available() == 3,
            "ZCOUNT",
            i -> jedis.zcount("permits", 0, 2) == 1),
        new Pair(
            "FairSemaphore.setLimit",
            act(i -> permits.setLimit(4)),
            "SET",
            act(i -> jedis.set("limit", "4"))),
        new Pair(
            "LeaderElection.leader",
            i -> election.leader().isPresent(),
            "GET",
            i -> jedis.get("held") != null),
        new Pair(
            "RunOnce.run",
            act(
                i ->
                    RunOnce.of(recipes, "task" + i)
                        .run(Instant.ofEpochSecond(ticks.incrementAndGet()), lease -> {})),
            "SET NX; bare lock",
            i -> take.test("tick" + ticks.incrementAndGet()) && bare.run(i)),
        new Pair(
            "RateLimiter.acquire",
            i -> limiter.acquire("user" + i).allowed(),
            "INCR, EXPIRE",
            i ->
                inMulti(
                    jedis,
                    all -> {
                      all.incr("user" + i);
                      all.expire("user" + i, 1);
                    })),
        new Pair(
            "RateLimiter.reset",
            act(i -> limiter.reset("user" + i)),
            "DEL",
            act(i -> jedis.del("user" + i))));
  }
}
