package dev.redisrecipes.spring;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.testing.Background;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import redis.clients.jedis.Jedis;

class CachingTest extends Applications {
  record User(String name, Instant seen) {}

  /** The database that all instances share. */
  static class Source {
    final AtomicInteger loads = new AtomicInteger();
    volatile Function<String, User> rows = name -> new User(name, Instant.EPOCH);

    User load(String name) {
      loads.incrementAndGet();
      return rows.apply(name);
    }
  }

  @EnableCaching
  @CacheConfig(cacheNames = "users")
  static class Users {
    @Autowired Source source;

    @Cacheable
    public User find(String name) {
      return source.load(name);
    }

    @Cacheable(sync = true)
    public Optional<User> findInSync(String name) {
      return Optional.ofNullable(source.load(name));
    }

    @Cacheable(unless = "true")
    public User neverKept(String name) {
      return source.load(name);
    }

    @Cacheable
    public List<User> pair(String first, String second) {
      return List.of(source.load(first), source.load(second));
    }

    @Cacheable
    public CompletableFuture<User> later(String name) {
      return CompletableFuture.completedFuture(source.load(name));
    }

    @Cacheable(sync = true)
    public Mono<User> mono(String name) {
      return Mono.fromSupplier(() -> source.load(name));
    }

    @Cacheable(cacheNames = "lists")
    public Flux<User> flux(String name) {
      return Flux.just(name).map(source::load);
    }

    @CachePut(key = "#p0.name()")
    public <U extends User> U save(U user) {
      return user;
    }

    @CacheEvict
    public void forget(String name) {}

    @CacheEvict(allEntries = true)
    public void forgetAll() {}
  }

  private static final User ADA = new User("ada", Instant.EPOCH);
  private static final User NEWER = new User("ada", Instant.EPOCH.plusSeconds(1));

  private final Source source = new Source();
  private final TransactionTemplate transaction = new TransactionTemplate(new MemoryTransactions());

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void simultaneousMissesOnTwoInstancesLoadOnce(boolean sync) throws Exception {
    List<Users> instances = List.of(users(), users());
    CountDownLatch asking = new CountDownLatch(40);
    source.rows =
        name -> {
          Uninterruptibles.awaitUninterruptibly(asking);
          return ADA;
        };

    Background.inParallel(
        40,
        thread -> {
          Users users = instances.get(thread % 2);
          asking.countDown();
          assertThat(sync ? users.findInSync("ada").orElseThrow() : users.find("ada"))
              .isEqualTo(ADA);
        });

    assertThat(source.loads).hasValue(1);
  }

  @Test
  void aCallThatStoresNothingHoldsNobodyUp() {
    Users here = users("recipes.cache.load-timeout=1h");
    Users there = users("recipes.cache.load-timeout=1h");
    assertThat(here.neverKept("ada")).isEqualTo(ADA);
    assertThat(CompletableFuture.supplyAsync(() -> there.find("ada")))
        .succeedsWithin(ofSeconds(30))
        .isEqualTo(ADA);

    source.rows =
        name -> {
          throw new IllegalStateException("no database");
        };
    assertThatThrownBy(() -> here.find("bob"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("no database");
    assertThatThrownBy(() -> here.findInSync("bob"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("no database");
    source.rows = name -> ADA;
    assertThat(CompletableFuture.supplyAsync(() -> there.find("bob")))
        .succeedsWithin(ofSeconds(30))
        .isEqualTo(ADA);
  }

  @Test
  void aSlowLoadNeverOverwritesALaterEviction() {
    Users here = users();
    Users there = users();
    source.rows =
        name -> {
          source.rows = ignored -> NEWER;
          there.forget(name);
          return ADA;
        };

    assertThat(here.find("ada")).isEqualTo(ADA);
    assertThat(here.find("ada")).isEqualTo(NEWER);
  }

  @Test
  void hitsHaveTheDeclaredTypeAndTheDataNamesNoClass() {
    Users users = users();
    for (int round = 0; round < 2; round++) {
      assertThat(users.pair("a, b", "c").get(0).name()).isEqualTo("a, b");
      assertThat(users.pair("a", "b, c").get(0).name()).isEqualTo("a");
      assertThat(users.find("ada")).isEqualTo(ADA);
      assertThat(users.findInSync("ada")).contains(ADA);
    }

    assertThat(source.loads).hasValue(5);
    assertThat(closeLater(new Jedis(server.uri())).get("recipes:cache:{users|ada}"))
        .contains("\"name\":\"ada\"")
        .doesNotContain("User");
  }

  @Test
  void futuresAndPublishersAreCached() {
    Users users = users();
    for (int round = 0; round < 2; round++) {
      assertThat(users.later("a").join().name()).isEqualTo("a");
      assertThat(users.mono("b").block().name()).isEqualTo("b");
      assertThat(users.flux("ada").collectList().block()).containsExactly(ADA);
      eventually()
          .until(
              () ->
                  keysOf(server.uri())
                      .containsAll(Set.of("recipes:cache:{users|a}", "recipes:cache:{lists|ada}")));
    }

    assertThat(source.loads).hasValue(3);
  }

  @Test
  void putsEvictionsNullsAndLifetimes() {
    Users users = users("recipes.cache.lifetimes.users=1h");
    users.save(NEWER);
    source.rows = name -> null;
    assertThat(users.find("bob")).isNull();
    assertThat(users.findInSync("bob")).isEmpty();
    assertThat(source.loads).hasValue(1);

    server.advanceClock(ofMinutes(30));
    assertThat(users.find("ada")).isEqualTo(NEWER);
    assertThat(users.find("bob")).isNull();
    assertThat(source.loads).hasValue(2);
    users.forgetAll();
    assertThat(users.find("ada")).isNull();
  }

  @Test
  void aTransactionLeavesNeitherOldNorUncommittedValues() {
    Users users = users();
    transaction.executeWithoutResult(
        status -> {
          users.forget("ada");
          assertThat(CompletableFuture.supplyAsync(() -> users.find("ada")).join()).isEqualTo(ADA);
          source.rows = name -> NEWER;
        });
    assertThat(users.find("ada")).isEqualTo(NEWER);

    transaction.executeWithoutResult(
        status -> {
          users.save(new User("ada", Instant.MAX));
          assertThat(users.find("uncommitted")).isNotNull();
          status.setRollbackOnly();
        });
    assertThat(users.find("ada")).isEqualTo(NEWER);
    source.rows = name -> null;
    assertThat(users.find("uncommitted")).isNull();

    transaction.executeWithoutResult(status -> users.save(ADA));
    assertThat(users.find("ada")).isEqualTo(ADA);
  }

  @ParameterizedTest
  @ValueSource(strings = {"evict", "put", "clear"})
  void aTransactionReadsItsOwnChangeAndNobodyElseDoes(String change) {
    Users users = users();
    source.rows = name -> Transactions.isActive() ? NEWER : ADA;
    transaction.executeWithoutResult(
        status -> {
          switch (change) {
            case "evict" -> users.forget("ada");
            case "put" -> users.save(NEWER);
            default -> users.forgetAll();
          }
          for (int round = 0; round < 2; round++) {
            assertThat(users.find("ada")).isEqualTo(NEWER);
            assertThat(users.findInSync("ada")).contains(NEWER);
            assertThat(CompletableFuture.supplyAsync(() -> users.find("ada")).join())
                .isEqualTo(ADA);
          }
          status.setRollbackOnly();
        });

    assertThat(users.find("ada")).isEqualTo(ADA);
    User inTheNext = transaction.execute(status -> users.find("ada"));
    assertThat(inTheNext).isEqualTo(ADA);
  }

  @Test
  void inAnOutageReadsGoToTheMethodAndEvictionsThrow() {
    Users users = users("recipes.time-limit=200ms");
    server.close();

    assertThat(users.find("ada")).isEqualTo(ADA);
    assertThat(users.findInSync("ada")).contains(ADA);
    assertThat(users.later("ada").join()).isEqualTo(ADA);
    assertThatThrownBy(() -> users.forget("ada")).isInstanceOf(RecipesException.class);
  }

  @Test
  void theManagerCanBeUsedDirectly() {
    RecipesCacheManager manager =
        start(application(Users.class).initializers(bean(Source.class, source)))
            .getBean(RecipesCacheManager.class);
    manager.getCache("lists").put(7, List.of(ADA));
    manager.getCache("other").put(7, ADA);

    assertThat(manager.getCache("lists").get(7L).get()).isEqualTo(List.of(ADA));
    assertThat(manager.getCache("other").get(7, User.class)).isEqualTo(ADA);
    assertThat(manager.getCache("other", User.class).putIfAbsent(7, NEWER).get()).isEqualTo(ADA);
    assertThat(manager.getCache("other", User.class).get(8, () -> NEWER)).isEqualTo(NEWER);
    assertThatThrownBy(() -> manager.getCache("other").get(7))
        .hasMessageContaining("No one type is declared for the cache other");
    assertThat(manager.getCacheNames()).containsExactlyInAnyOrder("users", "lists", "other");
  }

  @EnableCaching
  static class Abstract {
    @Cacheable("tasks")
    public Runnable wrong() {
      return null;
    }
  }

  @EnableCaching
  static class Untyped {
    @Cacheable("things")
    public Object anything() {
      return ADA;
    }

    @Cacheable("rows")
    public Map<String, Object> row(Object column) {
      return Map.of("column", column);
    }
  }

  @Test
  void whatCouldNotBeReadBackIsRefused() {
    assertThatThrownBy(() -> start(Abstract.class))
        .hasMessageContainingAll("Abstract.wrong", "Runnable is abstract");
    assertThatThrownBy(start(Untyped.class).getBean(Untyped.class)::anything)
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("would not read back");
  }

  @Test
  void aHitNeverTurnsAnIntegerIntoALongOrADateIntoText() {
    Untyped rows = start(Untyped.class).getBean(Untyped.class);

    assertThatThrownBy(() -> rows.row(7)).hasMessageContainingAll("Integer", "Long");
    assertThatThrownBy(() -> rows.row(Instant.EPOCH)).hasMessageContainingAll("Instant", "String");
    assertThat(rows.row(List.of(7L, "text"))).isEqualTo(rows.row(List.of(7L, "text")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"type=simple", "redis.time-to-live=5s", "caffeine.spec=expireAfterWrite=5s"})
  void aProviderWithPropertiesIsLeftAlone(String property) {
    var context = start(application(NothingCached.class), "spring.cache." + property);

    assertThat(context.getBeansOfType(RecipesCacheManager.class)).isEmpty();
  }

  /** Boot's own manager is not among the test's beans. */
  @EnableCaching
  static class NothingCached implements CachingConfigurer {
    @Override
    public CacheManager cacheManager() {
      return new ConcurrentMapCacheManager();
    }
  }

  @Test
  void aProviderWithBeansIsLeftAlone() {
    var context =
        start(
            application(NothingCached.class)
                .initializers(bean(ConcurrentMapCache.class, new ConcurrentMapCache("local"))));

    assertThat(context.getBeansOfType(RecipesCacheManager.class)).isEmpty();
    assertThat(
            start(application(NothingCached.class), "spring.cache.cache-names=a")
                .getBeansOfType(RecipesCacheManager.class))
        .hasSize(1);
  }

  static class Local {
    @Bean(defaultCandidate = false)
    static CacheManager local() {
      return new ConcurrentMapCacheManager();
    }

    @Cacheable(cacheNames = "tasks", cacheManager = "local")
    public Runnable task() {
      return new Thread();
    }
  }

  @Test
  void aSecondManagerMayHoldWhatOursCouldNot() {
    var context =
        start(application(Users.class, Local.class).initializers(bean(Source.class, source)));

    assertThat(context.getBean(Local.class).task()).isSameAs(context.getBean(Local.class).task());
    assertThat(context.getBean(Users.class).find("ada")).isEqualTo(ADA);
    assertThat(keysOf(server.uri())).contains("recipes:cache:{users|ada}");
  }

  @Test
  void theApplicationsOwnManagerIsLeftAlone() {
    var context =
        start(
            application(Untyped.class)
                .initializers(bean(CacheManager.class, new ConcurrentMapCacheManager())));

    assertThat(context.getBean(Untyped.class).anything()).isEqualTo(ADA);
    assertThat(context.getBeansOfType(RecipesCacheManager.class)).isEmpty();
  }

  @Test
  void differentKeysNeverShareAnEntry() {
    List<Object> keys =
        List.of(
            "",
            "[]",
            "\\empty",
            "a,b",
            "[a,b]",
            SimpleKey.EMPTY,
            new SimpleKey("a", "b"),
            new SimpleKey("a,b"),
            new SimpleKey("a", null),
            new SimpleKey("a", "null"),
            List.of(""),
            List.of(List.of("a"), "b"),
            ADA,
            NEWER,
            "x".repeat(2000),
            "x".repeat(2001),
            new int[] {1, 2},
            Map.of("a", "b"));

    assertThat(keys.stream().map(CacheKeys::text))
        .doesNotHaveDuplicates()
        .allMatch(text -> !text.isEmpty() && text.length() <= 1024);
    assertThat(CacheKeys.text(new TreeSet<>(Set.of(1, 2)).descendingSet()))
        .isEqualTo(CacheKeys.text(new TreeSet<>(Set.of(1, 2))));
    assertThatThrownBy(() -> CacheKeys.text(source)).hasMessageContaining("no toString");
  }

  private Users users(String... properties) {
    return start(application(Users.class).initializers(bean(Source.class, source)), properties)
        .getBean(Users.class);
  }
}
