package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.locks.RateLimiter.Decision;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class RateLimiterTest extends Fixture {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void aBurstIsSpentAndTheDecisionSaysWhatRemainsAndWhenToRetry() {
    RateLimiter api = RateLimiter.builder(recipes, "api", 10, HOUR).burst(5).build();
    assertThat(api.tryAcquire("ada")).isEqualTo(new Decision(true, 4, Duration.ZERO, ofMinutes(6)));
    assertThat(api.tryAcquire("ada", 3).remaining()).isEqualTo(1);
    Decision refused = api.tryAcquire("ada", 3);
    assertThat(refused.allowed()).isFalse();
    assertThat(refused.remaining()).isEqualTo(1);
    assertThat(refused.retryAfter()).isBetween(ofMinutes(11), ofMinutes(12));
    assertThat(api.tryAcquire("ada").allowed()).as("a refusal costs nothing").isTrue();
    assertThat(api.tryAcquire("Ada", 5).allowed()).isTrue();
    api.reset("ada");
    assertThat(api.tryAcquire("ada", 5).allowed()).isTrue();
  }

  @Test
  void aWaitSpentBehindALargerRequestEndsInAFreshDecision() throws Exception {
    FaultProxy proxy = proxy();
    RateLimiter api =
        RateLimiter.builder(client(proxy.uri()), "api", 2, ofSeconds(1)).burst(1000).build();
    api.tryAcquire("ada", 1000);
    proxy.record();
    Background<Decision> large = Background.start(() -> api.acquire("ada", 1000));
    eventually().until(() -> proxy.countSent("EVALSHA") >= 2);
    long oneMoreThanRemains = api.tryAcquire("ada", 1000).remaining() + 1;
    assertThat(api.tryAcquire("ada", oneMoreThanRemains, ofSeconds(2)).allowed()).isTrue();
    large.interrupt();
    assertThatThrownBy(large::join).isInstanceOf(InterruptedException.class);
  }

  @Test
  void manyThreadsGetExactlyTheBurst() throws Exception {
    List<Recipes> clients = List.of(recipes, client());
    AtomicInteger allowed = new AtomicInteger();
    Background.inParallel(
        16,
        thread -> {
          RateLimiter api =
              RateLimiter.of(clients.get(thread % 2), "api", 500, Duration.ofDays(30));
          allowed.addAndGet(
              (int) IntStream.range(0, 100).filter(i -> api.tryAcquire("ada").allowed()).count());
        });
    assertThat(allowed).hasValue(500);
  }

  /**
   * With a debt of days, the time at which it is paid must be the exact sum of prices that are not
   * whole microseconds.
   */
  @ParameterizedTest
  @ValueSource(longs = {3, 7, 70_001, 100_000})
  void noRateIsRounded(long perSecond) {
    RateLimiter api =
        RateLimiter.builder(recipes, "api", perSecond, ofSeconds(1)).burst(1_000_000_000).build();
    api.tryAcquire("ada", 100_000_000);
    double before = paidAt();
    Random random = new Random(perSecond);
    long spent =
        random.longs(300, 1, 5).map(cost -> api.tryAcquire("ada", cost).allowed() ? cost : 0).sum();
    assertThat(paidAt() - before).isCloseTo(spent * 1e6 / perSecond, within(1.0));
  }

  private double paidAt() {
    return ByteBuffer.wrap(jedis.get(keys().iterator().next().getBytes(UTF_8))).getDouble();
  }

  @Test
  void decisionsAgreeWithATokenBucket(EmbeddedRedis server) {
    RateLimiter api =
        RateLimiter.builder(client(server.uri()), "api", 7, Duration.ofDays(30)).burst(4).build();
    Random random = new Random(11);
    // In thirtieths of a request, of which each day earns seven.
    long bucket = 120;
    for (int i = 0; i < 1000; i++) {
      int days = random.nextInt(3) == 0 ? random.nextInt(12) : 0;
      server.advanceClock(Duration.ofDays(days));
      bucket = Math.min(120, bucket + 7L * days);
      int cost = 1 + random.nextInt(3);
      Decision decision = api.tryAcquire("ada", cost);
      assertThat(decision.allowed()).isEqualTo(bucket >= 30L * cost);
      bucket -= decision.allowed() ? 30L * cost : 0;
      assertThat(decision.remaining()).isEqualTo(bucket / 30);
    }
  }

  @Test
  void oneAMonthWaitsAMonthOnTheServersClockAndThenLeavesNoKey(EmbeddedRedis server)
      throws Exception {
    Recipes client = client(server.uri());
    RateLimiter monthly = RateLimiter.of(client, "export", 1, Duration.ofDays(30));
    monthly.acquire("ada");
    assertThat(monthly.tryAcquire("ada", 1, HOUR).allowed()).isFalse();
    Background<Decision> waiter = Background.start(() -> monthly.acquire("ada"));
    Background<Decision> quitter = Background.start(() -> monthly.acquire("ada"));
    server.advanceClock(Duration.ofDays(30).minusMinutes(5));
    client.recheck();
    assertThat(monthly.tryAcquire("ada").retryAfter()).isBetween(ofMinutes(3), ofMinutes(5));
    quitter.interrupt();
    assertThatThrownBy(quitter::join).isInstanceOf(InterruptedException.class);
    server.advanceClock(ofMinutes(5));
    client.recheck();
    assertThat(waiter.join().allowed()).isTrue();
    server.advanceClock(Duration.ofDays(31));
    try (Jedis stored = new Jedis(server.uri())) {
      assertThat(stored.dbSize()).isZero();
    }
  }

  @Test
  void waitersAreSpacedOutAndDoNotPoll() throws Exception {
    FaultProxy proxy = proxy();
    RateLimiter api =
        RateLimiter.builder(client(proxy.uri()), "api", 20, ofSeconds(1)).burst(1).build();
    api.tryAcquire("warm-up");
    proxy.record();
    long start = System.nanoTime();
    Background.inParallel(31, thread -> assertThat(api.acquire("ada").retryAfter()).isZero());
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(1500));
    assertThat(proxy.countSent("EVALSHA")).isLessThan(3 * 31);
  }

  @Test
  void aNewRateKeepsWhatWasSpentAndAppliesAtOnce() {
    RateLimiter.of(recipes, "api", 10, Duration.ofDays(30)).tryAcquire("ada", 10);
    assertThat(RateLimiter.of(recipes, "api", 10, HOUR).tryAcquire("ada").retryAfter())
        .isBetween(ofMinutes(5), ofMinutes(6));
    assertThat(
            RateLimiter.of(recipes, "api", 100, Duration.ofDays(1)).tryAcquire("ada").remaining())
        .isEqualTo(89);
  }

  @Test
  void aLowerRateNeitherLocksOutNorForgives() {
    RateLimiter before = RateLimiter.of(recipes, "api", 1000, HOUR);
    before.tryAcquire("ada", 1000);
    assertThat(RateLimiter.of(recipes, "api", 10, HOUR).tryAcquire("ada").retryAfter())
        .isBetween(ofMinutes(64), ofMinutes(66));
    assertThat(before.tryAcquire("ada", 100).allowed()).isFalse();
  }

  @Test
  void aLostReplyIsNeitherARefusalNorSpentTwice() {
    FaultProxy proxy = proxy();
    RateLimiter api = RateLimiter.of(client(proxy.uri()), "api", 10, HOUR);
    proxy.dropReplyTo("EVAL");
    assertThatThrownBy(() -> api.tryAcquire("ada")).isInstanceOf(OutcomeUnknownException.class);
    assertThat(api.tryAcquire("ada").remaining()).isEqualTo(8);
  }

  @Test
  void badInputIsRefusedAtOnce() {
    RateLimiter api = RateLimiter.of(recipes, "api", 10, HOUR);
    assertThatThrownBy(() -> RateLimiter.of(recipes, "api", 0, HOUR))
        .hasMessageContaining("limit must be from 1");
    assertThatThrownBy(() -> RateLimiter.of(recipes, "api", 1, Duration.ZERO))
        .hasMessageContaining("period");
    assertThatThrownBy(() -> RateLimiter.of(recipes, "", 1, HOUR)).hasMessage("The name is empty");
    assertThatThrownBy(() -> api.tryAcquire("")).hasMessage("The subject is empty");
    assertThatThrownBy(() -> api.tryAcquire("ada", 0)).hasMessageContaining("positive");
    assertThatThrownBy(() -> api.acquire("ada", 11)).hasMessageContaining("burst is 10");
    assertThat(keys()).isEmpty();
  }
}
