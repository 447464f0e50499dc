package dev.redisrecipes.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.locks.RunOnce;
import dev.redisrecipes.testing.Certificate;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import redis.clients.jedis.Jedis;

class ConnectionTest extends Applications {
  private static final String PASSWORD = "s3cret p@ss:/#%+é";

  @Test
  void theNamespaceIsNeverTheApplicationsName() {
    write(start(application(), "spring.application.name=billing"));
    write(start(application(), "recipes.namespace=shop"));

    assertThat(keysOf(server.uri()))
        .containsExactlyInAnyOrder("recipes:last-tick:{a}", "shop:last-tick:{a}");
  }

  @Test
  void aPasswordMayHoldAnyCharacter() {
    EmbeddedRedis guarded = closeLater(EmbeddedRedis.builder().password(PASSWORD).start());
    write(
        application()
            .run(
                "--spring.data.redis.port=" + guarded.port(),
                "--spring.data.redis.database=2",
                "--spring.data.redis.password=" + PASSWORD));

    assertThat(keysOf(URI.create(guarded.uri() + "/2"))).hasSize(1);
  }

  @Test
  void aUrlOutranksTheHostAndPassword() {
    EmbeddedRedis guarded = closeLater(EmbeddedRedis.builder().password(PASSWORD).start());
    write(
        start(
            application(),
            "spring.data.redis.url=" + guarded.uri() + "/3",
            "spring.data.redis.password=other"));

    assertThat(keysOf(URI.create(guarded.uri() + "/3"))).hasSize(1);
    assertThat(keysOf(server.uri())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:s3cret@127.0.0.1:%d",
        "http://:s3cret@127.0.0.1:%d",
        "redis://:s3cret%%@127.0.0.1:%d",
        "redis://:s3cret@127.0.0.1:%d/x"
      })
  void aWrongUrlFailsTheStartWithoutItsPassword(String url) {
    EmbeddedRedis guarded = closeLater(EmbeddedRedis.builder().password("right").start());
    Throwable failure =
        catchThrowable(
            () ->
                start(
                    application(),
                    "spring.data.redis.url="
                        + url.replace("%d", "" + guarded.port()).replace("%%", "%")));

    assertThat(Throwables.getStackTraceAsString(failure))
        .contains("recipes")
        .doesNotContain("s3cret");
  }

  @Test
  void clusterNodesOutrankTheHost() {
    EmbeddedRedis cluster = closeLater(EmbeddedRedis.builder().cluster().start());
    String node = "127.0.0.1:" + cluster.port();
    write(start(application(), "spring.data.redis.cluster.nodes=" + node + ", " + node));

    assertThat(keysOf(cluster.uri())).hasSize(1);
  }

  @Test
  void sentinelsAndThePrimaryHaveAPasswordEach() {
    assumeTrue(RedisProcess.isInstalled());
    RedisProcess primary = closeLater(RedisProcess.start("requirepass data"));
    RedisProcess sentinel =
        closeLater(
            RedisProcess.start(
                "requirepass watch",
                "sentinel monitor main 127.0.0.1 " + primary.port() + " 1",
                "sentinel auth-pass main data"));

    write(
        start(
            application(),
            "spring.data.redis.password=data",
            "spring.data.redis.database=1",
            "spring.data.redis.sentinel.master=main",
            "spring.data.redis.sentinel.nodes[0]=127.0.0.1:" + sentinel.port(),
            "spring.data.redis.sentinel.password=watch"));

    assertThat(keysOf(URI.create("redis://:data@127.0.0.1:" + primary.port() + "/1"))).hasSize(1);
  }

  @Test
  void anSslBundleGivesTheTrustAndTheProtocols(@TempDir Path directory) throws Exception {
    assumeTrue(RedisProcess.isInstalled());
    Certificate certificate = Certificate.createIn(directory);
    RedisProcess tls = closeLater(RedisProcess.start("tls-protocols TLSv1.3"));
    int port = certificate.serveOn(closeLater(new Jedis(tls.uri())));
    Supplier<SpringApplicationBuilder> secured =
        () ->
            application(SslAutoConfiguration.class)
                .properties(
                    "spring.data.redis.host=localhost",
                    "spring.data.redis.port=" + port,
                    "spring.data.redis.ssl.bundle=redis",
                    "spring.ssl.bundle.pem.redis.truststore.certificate="
                        + certificate.certificateFile().toUri());

    write(start(secured.get()));

    assertThat(keysOf(tls.uri())).hasSize(1);
    assertThatThrownBy(
            () ->
                start(
                    secured.get(), "spring.ssl.bundle.pem.redis.options.enabled-protocols=TLSv1.2"))
        .hasStackTraceContaining("protocol_version");
    assertThatThrownBy(
            () -> start(application(), "spring.data.redis.url=rediss://localhost:" + port))
        .hasStackTraceContaining("certificate is not trusted");
  }

  @Test
  void aCustomizerHasTheLastWord() {
    RecipesCustomizer hurry = builder -> builder.timeLimit(ofSeconds(2));
    var context =
        start(
            application().initializers(bean(RecipesCustomizer.class, hurry)),
            "recipes.time-limit=9s");

    assertThat(context.getBean(Recipes.class).backend().timeLimit()).isEqualTo(ofSeconds(2));
  }

  @Test
  void durabilityIsAProperty() {
    var context = start(application(), "recipes.durability.replicas=2", "recipes.time-limit=300ms");

    assertThatThrownBy(() -> write(context)).hasMessageContaining("replicas(2)");
  }

  @Test
  void settingsHaveMetadataForIdes() throws IOException {
    String metadata = "";
    for (URL file :
        Collections.list(
            getClass()
                .getClassLoader()
                .getResources("META-INF/spring-configuration-metadata.json"))) {
      if (file.getPath().contains("recipes-spring-boot-starter")) {
        metadata = Resources.toString(file, UTF_8);
      }
    }

    assertThat(metadata)
        .contains(
            "recipes.namespace",
            "Start of every key",
            "recipes.workers.grace-period",
            "recipes.cache.lifetimes",
            "recipes.durability.fsync",
            "management.health.recipes.enabled");
  }

  private void write(ConfigurableApplicationContext context) {
    Recipes recipes = closeLater(context).getBean(Recipes.class);
    try {
      RunOnce.of(recipes, "a").run(Instant.EPOCH, lease -> {});
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
