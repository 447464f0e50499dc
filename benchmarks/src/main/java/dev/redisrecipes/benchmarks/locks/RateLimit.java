package dev.redisrecipes.benchmarks.locks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.locks.RateLimiter;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.redis.jedis.Bucket4jJedis;
import java.time.Duration;
import java.util.function.IntFunction;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;

/**
 * 64 threads ask a limiter whose rate they cannot reach: with a subject each, and then all with
 * one.
 */
public final class RateLimit implements Scenario {
  private static final int THREADS = 64;
  private static final long PER_SECOND = 1_000_000;
  private static final Duration SECOND = Duration.ofSeconds(1);

  @Override
  public void run(Bench bench) throws InterruptedException {
    RateLimiter ours = RateLimiter.of(bench.recipes(), "api", PER_SECOND, SECOND);
    RedissonClient redisson = bench.redisson();
    ProxyManager<byte[]> buckets =
        Bucket4jJedis.casBasedBuilder(bench.jedis(THREADS))
            .expirationAfterWrite(
                ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(SECOND))
            .build();
    BucketConfiguration rate =
        BucketConfiguration.builder()
            .addLimit(limit -> limit.capacity(PER_SECOND).refillGreedy(PER_SECOND, SECOND))
            .build();
    for (int subjects : new int[] {THREADS, 1}) {
      IntFunction<String> subject = thread -> subjects + ":" + thread % subjects;
      bench.race(
          subjects == 1 ? "64 threads, one key" : "64 threads, a key each",
          THREADS,
          new Contender(
              "Recipes",
              thread -> {
                String name = subject.apply(thread);
                return () -> checkState(ours.tryAcquire(name).allowed());
              }),
          new Contender(
              "Bucket4j",
              thread -> {
                Bucket bucket =
                    buckets
                        .builder()
                        .build(("bucket:" + subject.apply(thread)).getBytes(UTF_8), () -> rate);
                return () -> checkState(bucket.tryConsume(1));
              }),
          new Contender(
              "Redisson",
              thread -> {
                RRateLimiter limiter = redisson.getRateLimiter(subject.apply(thread));
                limiter.trySetRate(RateType.OVERALL, PER_SECOND, SECOND);
                return () -> checkState(limiter.tryAcquire());
              }));
    }
  }
}
