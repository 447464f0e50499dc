package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Background.inParallel;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ChildJvm;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.testing.RecordedMetrics;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest extends Fixture {
  record Price(long cents) {}

  private final AtomicInteger loads = new AtomicInteger();

  /** A loader that has begun, and ends when told. */
  private static final class SlowLoad {
    final CompletableFuture<Optional<String>> result = new CompletableFuture<>();
    final Background<Optional<String>> call;

    SlowLoad(Cache<String> cache, String key) {
      CompletableFuture<Boolean> begun = new CompletableFuture<>();
      call =
          Background.start(
              () ->
                  cache.get(
                      key,
                      k -> {
                        begun.complete(true);
                        return result.join();
                      }));
      begun.orTimeout(40, SECONDS).join();
    }

    void end(String value) throws Exception {
      result.complete(Optional.of(value));
      assertThat(call.join()).contains(value);
    }
  }

  private static Cache.Builder<String> patient(Recipes client) {
    return Cache.builder(client, "c", String.class).patience(ofSeconds(5));
  }

  private Function<String, Optional<String>> counting(String value) {
    return key -> {
      loads.incrementAndGet();
      return Optional.of(value);
    };
  }

  private static Optional<String> cached(Cache<String> cache, String key) {
    return cache.peek(key).flatMap(Cache.Hit::value);
  }

  @Test
  void followsAModel() {
    List<Cache<String>> caches =
        Stream.of(recipes, client())
            .map(client -> patient(client).cacheAbsenceFor(ofMinutes(5)).build())
            .toList();
    Map<String, Optional<String>> model = new HashMap<>();
    Random random = new Random(1);
    for (int step = 1; step <= 600; step++) {
      Cache<String> cache = caches.get(random.nextInt(2));
      String key = List.of("a", "A", "{a}", "a|b", "é *").get(random.nextInt(5));
      String text = step % 7 == 0 ? "" : "L" + step;
      Optional<String> value = Optional.of(text).filter(v -> random.nextInt(4) > 0);
      switch (step % 200 == 0 ? 5 : random.nextInt(5)) {
        case 0 ->
            assertThat(cache.get(key, k -> value))
                .isEqualTo(model.computeIfAbsent(key, k -> value));
        case 1 -> {
          value.ifPresentOrElse(v -> cache.put(key, v), () -> cache.putAbsence(key));
          model.put(key, value);
        }
        case 2 ->
            assertThat(cache.putIfAbsent(key, text))
                .isEqualTo(
                    Optional.ofNullable(model.putIfAbsent(key, Optional.of(text)))
                        .map(Cache.Hit::new));
        case 5 -> {
          cache.clear();
          model.clear();
        }
        default -> {
          cache.invalidate(key);
          model.remove(key);
        }
      }
      assertThat(caches.get(random.nextInt(2)).peek(key))
          .isEqualTo(Optional.ofNullable(model.get(key)).map(Cache.Hit::new));
    }
  }

  @Test
  void twoHundredMissesOnFourInstancesLoadOnceThoughRepliesAreLost() throws Exception {
    FaultProxy proxy = proxy();
    List<Cache<String>> caches =
        Stream.generate(() -> patient(client(proxy.uri())).build()).limit(4).toList();
    proxy.dropRepliesAtRandom(3, 0.05);
    CountDownLatch asking = new CountDownLatch(200);
    inParallel(
        200,
        thread -> {
          asking.countDown();
          Optional<String> value =
              caches
                  .get(thread % 4)
                  .get(
                      "k",
                      key -> {
                        Uninterruptibles.awaitUninterruptibly(asking);
                        return Optional.of("load " + loads.incrementAndGet());
                      });
          assertThat(value).contains("load 1");
        });
    assertThat(loads).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"invalidate", "invalidateAll", "put", "clear"})
  void aSlowLoadNeverOverwritesALaterChange(String change) throws Exception {
    Cache<String> cache = patient(recipes).build();
    Cache<String> other = patient(client()).build();
    SlowLoad unread = new SlowLoad(cache, "unread");
    SlowLoad read = new SlowLoad(cache, "read");
    switch (change) {
      case "invalidate" -> List.of("read", "unread").forEach(other::invalidate);
      case "invalidateAll" -> other.invalidateAll(List.of("read", "unread"));
      case "put" -> other.putAll(Map.of("read", "new", "unread", "new"));
      default -> other.clear();
    }
    assertThat(cache.get("read", counting("new"))).contains("new");
    read.end("old");
    unread.end("old");
    assertThat(cached(other, "read")).contains("new");
    assertThat(other.get("unread", counting("new"))).contains("new");
  }

  @Test
  void noReadIsOlderThanTheLastInvalidation() throws Exception {
    FaultProxy proxy = proxy();
    List<Cache<String>> caches =
        List.of(patient(client(proxy.uri())).build(), patient(recipes).build());
    proxy.dropRepliesAtRandom(5, 0.03);
    AtomicInteger source = new AtomicInteger();
    AtomicInteger invalidated = new AtomicInteger();
    inParallel(
        8,
        thread -> {
          Cache<String> cache = caches.get(thread % 2);
          for (int step = 0; step < 100; step++) {
            if (thread < 2) {
              int version = source.incrementAndGet();
              cache.invalidate("k");
              invalidated.accumulateAndGet(version, Math::max);
            }
            int least = invalidated.get();
            String read = cache.get("k", key -> Optional.of(source.toString())).orElseThrow();
            assertThat(Integer.parseInt(read)).isGreaterThanOrEqualTo(least);
          }
        });
  }

  @Test
  void aLateCopyOfAClaimDoesNotUndoAnInvalidation() throws Exception {
    FaultProxy proxy = proxy();
    Cache<String> cache = patient(client(proxy.uri())).build();
    cache.get("warm", counting("v"));
    FaultProxy.Trap copy = proxy.strand("EVALSHA");
    SlowLoad slow = new SlowLoad(cache, "k");
    cache.invalidate("k");
    copy.release();
    slow.end("old");
    assertThat(cache.peek("k")).isEmpty();
  }

  /** Claims a key, and never ends its load. */
  public static final class Doomed {
    private Doomed() {}

    public static void main(String[] args) throws Exception {
      Recipes client = Recipes.builder().namespace(args[1]).connect(args[0]);
      System.out.println(patient(client).build().lookUp("k") instanceof Cache.Load);
      ChildJvm.waitForParent();
    }
  }

  @Test
  void aKilledLoaderIsReplacedOnce(EmbeddedRedis server) throws Exception {
    try (ChildJvm child = new ChildJvm(Doomed.class, server.uri().toString(), redis.namespace())) {
      assertThat(child.readLine()).isEqualTo("true");
    }
    Recipes client = client(server.uri());
    Cache<String> cache = patient(client).build();
    List<Background<Optional<String>>> waiters =
        Stream.generate(() -> Background.start(() -> cache.get("k", counting("v"))))
            .limit(5)
            .toList();
    server.advanceClock(ofSeconds(5));
    client.recheck();
    for (Background<Optional<String>> waiter : waiters) {
      assertThat(waiter.join()).contains("v");
    }
    assertThat(loads).hasValue(1);
  }

  @Test
  void aLongLoadRenewsItsClaim() throws Exception {
    Cache<String> cache = patient(recipes).build();
    SlowLoad slow = new SlowLoad(cache, "k");
    byte[] key = (redis.namespace() + ":cache:{c|k}").getBytes(UTF_8);
    double leaseEnd = ByteBuffer.wrap(jedis.get(key)).getDouble(9);
    Background<Optional<String>> waiter =
        Background.start(() -> patient(client()).build().get("k", counting("second")));
    eventually().until(() -> ByteBuffer.wrap(jedis.get(key)).getDouble(9) > leaseEnd);
    slow.end("first");
    assertThat(waiter.join()).contains("first");
  }

  @Test
  void anOverdueLoadIsJoinedByAnotherAndMayStillStore() throws Exception {
    SlowLoad overdue = new SlowLoad(patient(recipes).loadTimeout(ofMillis(50)).build(), "k");
    Cache<String> cache = patient(recipes).build();
    SlowLoad second = new SlowLoad(cache, "k");
    overdue.end("first");
    assertThat(cached(cache, "k")).contains("first");
    second.end("second");
  }

  @Test
  void aFailedLoadStoresNothingAndLetsTheNextRun() throws Exception {
    Cache<String> cache = patient(recipes).build();
    SlowLoad failing = new SlowLoad(cache, "k");
    Background<Optional<String>> elsewhere =
        Background.start(() -> patient(client()).build().get("k", counting("v")));
    failing.result.completeExceptionally(new IllegalStateException("database down"));
    assertThatThrownBy(failing.call::join).hasMessageContaining("database down");
    assertThat(elsewhere.join()).contains("v");
  }

  @Test
  void aLookUpClaimsUntilItIsCompletedOrClosed() throws Exception {
    Cache<String> cache = patient(recipes).build();
    ((Cache.Load<String>) cache.lookUp("k")).close();
    assertThat(cache.lookUp("k")).isInstanceOf(Cache.Load.class);
    try (Cache.Load<String> takenUpAgain = (Cache.Load<String>) cache.lookUp("k")) {
      Background<Cache.Lookup<String>> waiter = Background.start(() -> cache.lookUp("k"));
      takenUpAgain.complete(Optional.of("v"));
      assertThat(waiter.join()).isEqualTo(new Cache.Hit<>(Optional.of("v")));
    }
    assertThat(cached(cache, "k")).contains("v");
  }

  @Test
  void anInterruptedWaiterLoadsForItself() throws Exception {
    Cache<String> cache = patient(recipes).build();
    SlowLoad slow = new SlowLoad(cache, "k");
    Thread.currentThread().interrupt();
    assertThat(cache.get("k", counting("own"))).contains("own");
    assertThat(Thread.interrupted()).isTrue();
    slow.end("v");
    assertThat(cached(cache, "k")).contains("v");
  }

  @Test
  void overlappingBulkReadsLoadEachKeyOnce() throws Exception {
    List<Cache<String>> caches =
        Stream.of(recipes, client())
            .map(client -> patient(client).cacheAbsenceFor(ofMinutes(1)).build())
            .toList();
    Queue<String> loaded = new ConcurrentLinkedQueue<>();
    inParallel(
        4,
        thread -> {
          List<String> keys =
              new ArrayList<>(IntStream.range(0, 1100).mapToObj(i -> "k" + i).toList());
          Collections.shuffle(keys, new Random(thread));
          Map<String, String> values =
              caches
                  .get(thread % 2)
                  .getAll(
                      keys,
                      missing -> {
                        loaded.addAll(missing);
                        return missing.stream()
                            .filter(key -> !key.endsWith("7"))
                            .collect(Collectors.toMap(key -> key, key -> key));
                      });
          keys.removeIf(key -> key.endsWith("7"));
          assertThat(List.copyOf(values.values())).isEqualTo(keys);
        });
    assertThat(loaded).hasSize(1100).doesNotHaveDuplicates();
  }

  @Test
  void lifetimesAreJitteredAndAbsenceIsCachedOnRequest(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    Cache<String> cache = patient(client).jitter(0.5).cacheAbsenceFor(ofMinutes(1)).build();
    List<String> keys = IntStream.range(0, 100).mapToObj(i -> "k" + i).toList();
    keys.forEach(key -> cache.get(key, counting("v")));
    patient(client).build().get("none", key -> Optional.empty());
    assertThat(cache.peek("none")).isEmpty();
    cache.get("none", key -> Optional.empty());
    assertThat(cache.get("none", counting("v"))).isEmpty();
    server.advanceClock(ofMinutes(7));
    assertThat(cache.peek("none")).isEmpty();
    assertThat(keys).filteredOn(key -> cache.peek(key).isPresent()).hasSizeBetween(10, 90);
    server.advanceClock(ofMinutes(3));
    assertThat(keys).allMatch(key -> cache.peek(key).isEmpty());
  }

  @Test
  void anOutageGoesToTheLoaderOnceForEachKeyAndFailsInvalidations() throws Exception {
    FaultProxy proxy = proxy();
    Recipes client = client(proxy.uri(), builder -> builder.timeLimit(ofMillis(500)));
    Cache<String> cache = Cache.of(client, "c", String.class);
    proxy.block();
    SlowLoad slow = new SlowLoad(cache, "k");
    Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    Callable<Optional<String>> read =
        () -> {
          threads.add(Thread.currentThread());
          return cache.get("k", counting("again"));
        };
    List<Background<Optional<String>>> waiters =
        Stream.generate(() -> Background.start(read)).limit(10).toList();
    eventually()
        .until(
            () ->
                threads.stream().filter(t -> t.getState() == Thread.State.TIMED_WAITING).count()
                    == 10);
    assertThatThrownBy(() -> cache.invalidate("k")).isInstanceOf(RecipesException.class);
    assertThat(cache.get("k", counting("newer"))).contains("newer");
    slow.end("v");
    for (Background<Optional<String>> waiter : waiters) {
      assertThat(waiter.join()).contains("v");
    }
    assertThatThrownBy(() -> cache.peek("k")).isInstanceOf(UnavailableException.class);
    proxy.heal();
    Cache<String> direct = patient(recipes).build();
    eventually().until(() -> cache.get("k", counting("v")).equals(cached(direct, "k")));
  }

  @Test
  void anEntryThatNoLongerDecodesIsNamedAndLoadedAnew() {
    patient(recipes).build().put("k", "not a price");
    Cache<Price> prices = Cache.builder(recipes, "c", Price.class).patience(ofSeconds(5)).build();
    assertThatThrownBy(() -> prices.peek("k"))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("{c|k}");
    Price price = new Price(Long.MAX_VALUE);
    assertThat(prices.get("k", key -> Optional.of(price))).contains(price);
    assertThat(prices.peek("k")).contains(new Cache.Hit<>(Optional.of(price)));
  }

  @Test
  void countsHitsMissesAndLoads() {
    RecordedMetrics metrics = new RecordedMetrics();
    Cache<String> cache = patient(client(redis.uri(), builder -> builder.metrics(metrics))).build();
    IntStream.range(0, 3).forEach(i -> cache.get("k", counting("v")));
    assertThat(metrics.sum("cache.gets c hit")).isEqualTo(2);
    assertThat(metrics.sum("cache.gets c miss")).isEqualTo(1);
    assertThat(metrics.sum("cache.loads c")).isEqualTo(1);
  }

  @Test
  void worksAtOnceAfterATestEmptiesTheServerAndRechecks() {
    Cache<String> cache = patient(recipes).build();
    cache.put("k", "old");
    recipes.backend().sweeper().deleteEverything();
    recipes.recheck();
    cache.put("k", "new");
    assertThat(cached(patient(client()).build(), "k")).contains("new");
  }

  @Test
  void anEvictedGenerationBringsNothingBack() {
    Cache<String> cache = patient(recipes).build();
    cache.put("k", "old");
    cache.clear();
    jedis.del(redis.namespace() + ":cache:{c}");
    assertThat(cache.get("k", counting("new"))).contains("new");
  }
}
