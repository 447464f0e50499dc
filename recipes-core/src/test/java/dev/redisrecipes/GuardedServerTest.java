package dev.redisrecipes;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.testing.Certificate;
import dev.redisrecipes.testing.Servers;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** Real servers that are locked down, full, evicting or encrypted. */
@NeedsRedisProcess
class GuardedServerTest {
  @AutoClose private final Servers servers = new Servers();

  @Test
  void defaultsWorkWhereWaitInfoConfigAndKeysAreForbidden() {
    RedisProcess primary =
        servers.start("user app on >pw ~recipes:* +@all -wait -info -config -keys");
    servers.startReplicaOf(primary);
    String uri = "redis://app:pw@127.0.0.1:" + primary.port();
    try (Recipes lenient = Recipes.connect(uri);
        Recipes strict = Recipes.builder().durability(Durability.replicas(1)).connect(uri)) {
      assertThat(Tally.of(lenient).add()).isEqualTo(1);
      assertThatThrownBy(Tally.of(strict)::add)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("needs WAIT");
    }
  }

  @Test
  void aMissingRightIsNamed() {
    RedisProcess server = servers.start("user app on >pw ~recipes:* +@all -incrby");
    String uri = "redis://app:pw@127.0.0.1:" + server.port();
    try (Recipes recipes = Recipes.connect(uri);
        Recipes outsider = Recipes.builder().namespace("other").connect(uri)) {
      assertThatThrownBy(Tally.of(recipes)::add)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("ACL user lacks a right");
      assertThatThrownBy(Tally.of(outsider)::get)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("NOPERM");
    }
  }

  @Test
  void aFullServerRefusesNewDataWhole() {
    RedisProcess server = servers.start("maxmemory 1");
    try (Recipes recipes = Recipes.connect(server.uri())) {
      assertThatThrownBy(Tally.of(recipes)::add)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("out of memory");
      assertThat(Servers.<Long>ask(server, Jedis::dbSize)).isZero();
    }
  }

  @Test
  void aServerThatEvictsAnyKeyNeedsConsent() {
    RedisProcess server = servers.start("maxmemory 100mb", "maxmemory-policy allkeys-lru");
    try (Recipes careful = Recipes.connect(server.uri());
        Recipes consenting = Recipes.builder().allowEviction().connect(server.uri())) {
      Tally tally = Tally.of(careful);
      assertThatThrownBy(tally::add)
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("allkeys-lru", "allowEviction");
      assertThat(
              careful
                  .backend()
                  .run(Tally.ADD.call(tally.key()).arg(1).toleratingEviction())
                  .get(0)
                  .asLong())
          .isEqualTo(1);
      assertThat(Tally.of(consenting).add()).isEqualTo(2);
    }
  }

  @Test
  void aRestartWithItsDataGoesUnnoticed() {
    RedisProcess server = servers.start("appendonly yes", "appendfsync always");
    try (Recipes recipes = Recipes.connect(server.uri())) {
      Tally.of(recipes).add();
      server.restart();
      assertThat(Tally.of(recipes).add()).isEqualTo(2);
    }
  }

  @Test
  void fsyncIsConfirmedOrRefused() {
    RedisProcess persistent = servers.start("appendonly yes");
    assumeTrue(
        Servers.<Boolean>ask(
            persistent, jedis -> !jedis.info("server").matches("(?s).*redis_version:(6|7\\.0).*")),
        "Needs WAITAOF");
    Recipes.Builder builder = Recipes.builder().durability(Durability.automatic().withFsync());
    try (Recipes synced = builder.connect(persistent.uri());
        Recipes volatileOnly = builder.connect(servers.start().uri())) {
      assertThat(Tally.of(synced).add()).isEqualTo(1);
      assertThatThrownBy(Tally.of(volatileOnly)::add)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("appendonly yes");
    }
  }

  @Test
  void aLargeWriteToAFrozenServerEndsInTime() {
    RedisProcess server = servers.start();
    try (Recipes recipes = Recipes.builder().timeLimit(ofSeconds(1)).connect(server.uri())) {
      Servers.pause(server);
      Call large =
          Call.command(Effect.WRITE, "SET")
              .key(recipes.backend().key("tally", "large"))
              .arg(new byte[16 << 20]);
      assertThatThrownBy(() -> recipes.backend().run(large))
          .isInstanceOf(OutcomeUnknownException.class);
      Servers.resume(server);
      assertThat(Tally.of(recipes).add()).isEqualTo(1);
    }
  }

  @Test
  void tlsVerifiesTheCertificateAndItsName(@TempDir Path directory) throws Exception {
    Certificate certificate = Certificate.createIn(directory);
    int port = Servers.ask(servers.start(), certificate::serveOn);
    SSLContext context = certificate.trust();

    try (Recipes recipes =
        Recipes.builder().sslContext(context).connect("rediss://localhost:" + port)) {
      recipes.backend().wakeups().expectHints();
      assertThat(Tally.of(recipes).add()).isEqualTo(1);
    }
    assertThatThrownBy(() -> Recipes.connect("rediss://localhost:" + port))
        .hasMessageContaining("certificate is not trusted");
    assertThatThrownBy(
            () -> Recipes.builder().sslContext(context).connect("rediss://127.0.0.1:" + port))
        .hasMessageContaining("names another host");
    assertThatThrownBy(() -> Recipes.connect("redis://localhost:" + port))
        .hasMessageContaining("rediss://");
  }
}
