package dev.redisrecipes.testing;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.junit.TestRedis;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.Jedis;

/** The way from a test's clients to its server, under the chosen {@link Variant}s. */
final class Access {
  private static final Path MANUAL = Path.of("..", "docs", "connecting.md");
  private static final String SET_USER = "ACL SETUSER app ";
  private static final Certificate CERTIFICATE = Variant.TLS.isChosen() ? certificate() : null;

  private final TestRedis redis;
  private final Set<URI> proxies = ConcurrentHashMap.newKeySet();
  private final boolean real;
  private URI direct;

  Access(TestRedis redis, Jedis admin) throws IOException {
    this.redis = redis;
    this.real = redis.embedded().isEmpty();
    this.direct = redis.uri();
    if (real && Variant.TLS.isChosen()) {
      direct = URI.create("rediss://localhost:" + CERTIFICATE.serveOn(admin));
    }
    if (real && Variant.ACL.isChosen()) {
      admin.aclSetUser(
          "app", documentedRights().replace("recipes:", redis.namespace() + ":").split(" ", -1));
    }
  }

  FaultProxy newProxy() {
    FaultProxy proxy = new FaultProxy(redis.uri());
    proxies.add(proxy.uri());
    return proxy;
  }

  Recipes connect(Recipes.Builder builder, URI uri) {
    boolean isDirect = uri.equals(redis.uri());
    if (!isDirect && !proxies.contains(uri)) {
      return builder.connect(uri);
    }
    if (real && Variant.ACL.isChosen()) {
      builder = builder.credentials(() -> new DefaultRedisCredentials("app", "password"));
    }
    if (real && Variant.TLS.isChosen() && isDirect) {
      builder = builder.sslContext(CERTIFICATE.trust());
    }
    String protocol =
        Variant.RESP2.isChosen() ? "?protocol=2" : Variant.RESP3.isChosen() ? "?protocol=3" : "";
    return builder.connect((isDirect ? direct : uri) + protocol);
  }

  private static String documentedRights() throws IOException {
    return Files.readAllLines(MANUAL).stream()
        .filter(line -> line.startsWith(SET_USER))
        .findFirst()
        .orElseThrow()
        .substring(SET_USER.length());
  }

  private static Certificate certificate() {
    try {
      return Certificate.createIn(
          Files.createTempDirectory(Path.of("target").toAbsolutePath(), "tls"));
    } catch (Exception e) {
      throw new IllegalStateException("Cannot make a certificate", e);
    }
  }
}
