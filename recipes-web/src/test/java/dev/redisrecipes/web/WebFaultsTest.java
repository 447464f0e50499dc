package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.testing.Servers;
import dev.redisrecipes.web.PageCache.Request;
import dev.redisrecipes.web.SessionStore.Started;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/**
 * Takes every vital call of the package through one fault after another, and real servers' limits.
 */
class WebFaultsTest extends Fixture {
  /** A handle of each recipe. */
  private record Shop(
      Cache<String> cache,
      PageCache<String> pages,
      RowCache<String> rows,
      SessionStore sessions,
      ShoppingCart carts,
      Stock stock,
      Marketplace market) {
    Shop(Recipes client) {
      this(
          Cache.builder(client, "x", String.class).patience(ofSeconds(5)).build(),
          PageCache.builder(client, "x", String.class).patience(ofSeconds(5)).build(),
          RowCache.of(client, "x", String.class),
          SessionStore.of(client, "x"),
          ShoppingCart.of(client, "x"),
          Stock.builder(client, "x").holdFor(ofMinutes(10)).build(),
          Marketplace.of(client, "x"));
    }

    /** Each answer shows that its call applied once. The fault comes before each of them. */
    void useEverything(String id, Runnable fault) {
      Started guest = sessions.startGuest();
      carts.ofLogin(sessions, guest.login()).add("tea", 2);
      assertThat(page("old")).isEqualTo("old");
      AtomicReference<String> token = new AtomicReference<>();
      Marketplace.Outcome done = Marketplace.Outcome.DONE;
      List<Runnable> calls =
          List.of(
              () -> assertThat(cache.get(id, key -> Optional.of("old"))).contains("old"),
              () -> cache.invalidate(id),
              () -> cache.invalidateAll(List.of(id, "other")),
              () -> pages.invalidate("item"),
              pages::clear,
              () -> carts.ofUser(id).clear(),
              () -> rows.schedule(id, ofMinutes(1)),
              () -> assertThat(rows.unschedule(id)).isTrue(),
              () -> token.set(sessions.start(id).token()),
              () -> token.set(sessions.rotate(token.get()).orElseThrow()),
              () -> assertThat(sessions.find(token.get())).isPresent(),
              () -> sessions.setAttribute(guest.login().id(), "a", "b"),
              () -> assertThat(carts.merge(sessions, guest.login(), id)).isTrue(),
              () -> assertThat(sessions.logOut(guest.token())).isTrue(),
              () -> assertThat(sessions.endAll(id)).isEqualTo(1),
              () -> stock.add(3),
              () -> assertThat(stock.reserve(id + "a", id)).isEqualTo(Stock.Outcome.RESERVED),
              () -> assertThat(stock.reserve(id + "b", id)).isEqualTo(Stock.Outcome.RESERVED),
              () -> assertThat(stock.confirm(id + "a")).isEqualTo(Stock.Status.CONFIRMED),
              () -> assertThat(stock.release(id + "b")).isEqualTo(Stock.Status.RELEASED),
              () -> assertThat(stock.remove(9)).isEqualTo(2),
              () -> assertThat(market.deposit(id, "ada", 5)).isEqualTo(done),
              () -> assertThat(market.grant(id, "bob", id)).isEqualTo(done),
              () -> assertThat(market.list("bob", id, 4)).isEqualTo(done),
              () -> assertThat(market.withdraw("bob", id)).isEqualTo(done),
              () -> assertThat(market.list("bob", id, 5)).isEqualTo(done),
              () -> assertThat(market.buy(id, "ada", id, 5)).isEqualTo(done),
              () -> assertThat(market.payOut(id, "bob", 5)).isEqualTo(done),
              () -> assertThat(market.takeOut(id, "ada", id)).isEqualTo(done));
      for (Runnable call : calls) {
        fault.run();
        call.run();
      }
      assertThat(cache.peek(id)).isEmpty();
      assertThat(carts.ofUser(id).count()).isEqualTo(2);
      assertThat(market.totalBalance()).isZero();
    }

    String page(String rendered) {
      return pages.get(Request.of("item", "/"), () -> rendered);
    }
  }

  @Test
  void theFirstReplyOfEveryVitalCallIsLost() {
    FaultProxy proxy = proxy();
    Shop shop = new Shop(client(proxy.uri()));
    shop.useEverything("first", () -> {});
    List<FaultProxy.Trap> traps = new ArrayList<>();
    shop.useEverything("second", () -> traps.add(proxy.dropReplyTo("EVALSHA")));
    assertThat(traps).allMatch(FaultProxy.Trap::hasSprung);
    proxy.dropReplyTo("EVALSHA");
    assertThatThrownBy(() -> shop.carts().ofUser("ada").add("tea", 1))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThat(shop.carts().ofUser("ada").count()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void worksUnderEitherProtocol(int protocol, EmbeddedRedis server) {
    Shop shop = new Shop(client(URI.create(server.uri() + "?protocol=" + protocol)));
    shop.useEverything("id", () -> {});
    assertThat(shop.rows().getAll(List.of("id", "other"))).isEmpty();
  }

  @Test
  void redisRestartsWithItsDataBetweenAnyTwoCalls(EmbeddedRedis server) {
    new Shop(client(server.uri())).useEverything("id", () -> server.inject(Fault.restart()));
  }

  @Test
  @NeedsRedisProcess
  void worksWithoutWaitInfoConfigKeysOrChannels() {
    RedisProcess server = closeLater(new Servers()).start();
    Servers.ask(
        server,
        admin ->
            admin.aclSetUser(
                "app",
                "on",
                ">pw",
                "~*",
                "resetchannels",
                "+@all",
                "-@dangerous",
                "-wait",
                "-scan"));
    new Shop(client(URI.create("redis://app:pw@127.0.0.1:" + server.port())))
        .useEverything("id", () -> {});
  }

  @Test
  @NeedsRedisProcess
  void aFullRedisRefusesNewDataAndCanBeDrained() {
    RedisProcess server = closeLater(new Servers()).start();
    Shop shop = new Shop(client(server.uri()));
    Started login = shop.sessions().start("ada", Map.of("a", "b"));
    ShoppingCart.Cart cart = shop.carts().ofUser("ada");
    Stream.of("tea", "milk").forEach(item -> cart.add(item, 1));
    shop.cache().put("k", "cached");
    assertThat(shop.page("cached")).isEqualTo("cached");
    shop.rows().schedule("row", ofMinutes(1));
    shop.stock().add("sale", 5);
    assertThat(Stream.of("a", "b").map(id -> shop.stock().reserve(id, "ada")))
        .allMatch(Stock.Outcome::hasUnits);
    shop.market().deposit("1", "ada", 10);
    shop.market().grant("1", "bob", "hat");
    shop.market().list("bob", "hat", 5);
    Servers.ask(server, admin -> admin.configSet("maxmemory", "1"));

    Stream.<Runnable>of(
            () -> shop.sessions().start("bob"),
            () -> cart.add("more", 1),
            () -> shop.cache().put("new", "v"),
            () -> shop.rows().schedule("new", ofMinutes(1)),
            () -> shop.stock().add(1),
            () -> shop.stock().reserve("c", "ada"),
            () -> shop.market().deposit("2", "ada", 1),
            () -> shop.market().buy("1", "ada", "hat", 5))
        .forEach(call -> assertThatThrownBy(call::run).isInstanceOf(RefusedException.class));
    assertThat(shop.cache().get("new", key -> Optional.of("loaded"))).contains("loaded");
    assertThat(shop.cache().get("k", key -> Optional.empty())).contains("cached");
    assertThat(shop.page("new")).isEqualTo("cached");

    shop.cache().invalidate("k");
    assertThat(shop.cache().peek("k")).isEmpty();
    shop.cache().invalidateAll(List.of("k", "new"));
    shop.cache().clear();
    shop.pages().invalidate("item");
    assertThat(shop.page("new")).isEqualTo("new");
    assertThat(shop.rows().unschedule("row")).isTrue();
    assertThat(cart.remove("tea")).isTrue();
    cart.clear();
    shop.sessions().removeAttribute(login.login().id(), "a");
    assertThat(shop.sessions().rotate(login.token()).map(shop.sessions()::logOut)).contains(true);
    assertThat(shop.sessions().rotate(login.token())).isEmpty();
    assertThat(shop.sessions().logOut(login.token())).isFalse();
    assertThat(shop.stock().add("sale", 5)).isFalse();
    assertThat(shop.stock().reserve("a", "ada")).isEqualTo(Stock.Outcome.ALREADY_RESERVED);
    assertThat(shop.stock().confirm("a")).isEqualTo(Stock.Status.CONFIRMED);
    shop.stock().release("b");
    assertThat(shop.stock().remove(9)).isEqualTo(4);
    assertThat(
            List.of(
                shop.market().withdraw("bob", "hat"),
                shop.market().takeOut("1", "bob", "hat"),
                shop.market().payOut("1", "ada", 10)))
        .containsOnly(Marketplace.Outcome.DONE);
  }

  @Test
  @NeedsRedisProcess
  void evictionTakesNoStockOrMoneyAndOnlyCachesBearAnyPolicy() {
    RedisProcess server = closeLater(new Servers()).start("maxmemory-policy volatile-lru");
    Shop shop = new Shop(client(server.uri()));
    shop.stock().add(2);
    assertThat(shop.stock().reserve("order", "ada")).isEqualTo(Stock.Outcome.RESERVED);
    shop.market().deposit("1", "ada", 10);
    shop.rows().schedule("row", ofMinutes(1));
    shop.cache().put("k", "v");
    Servers.ask(server, admin -> admin.configSet("maxmemory", "1"));
    eventually().until(() -> shop.cache().peek("k").isEmpty());
    assertThat(shop.stock().levels()).isEqualTo(new Stock.Levels(1, 1, 0));
    assertThat(shop.market().balance("ada")).isEqualTo(10);
    assertThat(shop.rows().unschedule("row")).isTrue();

    Servers.ask(
        server,
        admin ->
            admin.configSet("maxmemory", "1gb")
                + admin.configSet("maxmemory-policy", "allkeys-lru"));
    Shop later = new Shop(client(server.uri()));
    assertThatThrownBy(() -> later.stock().add(1)).isInstanceOf(RefusedException.class);
    later.cache().get("k", key -> Optional.of("v"));
    assertThat(later.cache().peek("k")).isPresent();
    assertThat(List.of(later.page("first"), later.page("second"))).containsOnly("first");
    later.cache().invalidate("k");
    later.pages().invalidate("item");
    later.pages().clear();
  }

  @Test
  @NeedsRedisProcess
  void aPromotedReplicaHasEveryVitalWrite() {
    Servers servers = closeLater(new Servers());
    RedisProcess primary = servers.start();
    RedisProcess replica = servers.startReplicaOf(primary);
    Shop shop = new Shop(client(primary.uri()));
    String token = shop.sessions().start("ada").token();
    shop.cache().put("k", "old");
    shop.useEverything("id", () -> {});
    shop.sessions().logOut(token);
    shop.cache().invalidate("k");
    Servers.ask(replica, Jedis::replicaofNoOne);
    Shop promoted = new Shop(client(replica.uri()));
    assertThat(promoted.cache().peek("k")).isEmpty();
    assertThat(promoted.sessions().find(token)).isEmpty();
    assertThat(promoted.stock().levels()).isEqualTo(new Stock.Levels(0, 0, 1));
  }

  @Test
  @NeedsRedisProcess
  void onAClusterDataSpreadsAndSurvivesMigrations() throws Exception {
    ClusterDeployment cluster = closeLater(new ClusterDeployment(false));
    Recipes client = client(cluster.uri(), builder -> builder.timeLimit(ofSeconds(30)));
    Shop shop = new Shop(client);
    for (int i = 0; i < 40; i++) {
      shop.cache().put("k" + i, "v");
      shop.carts().ofUser("user" + i).add("tea", 1);
      shop.sessions().start("user" + i);
    }
    for (RedisProcess node : cluster.primaries) {
      assertThat(Servers.ask(node, admin -> admin.keys("*")).toString())
          .contains(":cache:", ":cart:", ":login:");
    }

    ClusterDeployment.Migration entry =
        cluster.beginMigration(client.backend().key("cache", "x", "k0"));
    shop.cache().invalidate("k0");
    assertThat(shop.cache().get("k0", key -> Optional.of("new"))).contains("new");
    entry.finish();
    assertThat(shop.cache().get("k0", key -> Optional.empty())).contains("new");

    // The stock and the marketplace share their name, and so their slot.
    shop.useEverything("before", () -> {});
    ClusterDeployment.Migration sale = cluster.beginMigration(client.backend().key("stock", "x"));
    Background<Boolean> meanwhile =
        Background.start(
            () -> {
              shop.stock().add(1);
              return shop.stock().reserve("during", "ada").hasUnits()
                  && shop.stock().release("during") == Stock.Status.RELEASED;
            });
    assertThat(shop.stock().levels().sold()).isEqualTo(1);
    sale.finish();
    assertThat(meanwhile.join()).isTrue();
    assertThat(shop.stock().remove(9)).isEqualTo(1);
    shop.useEverything("after", () -> {});
  }
}
