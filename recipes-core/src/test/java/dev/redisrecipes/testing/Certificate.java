package dev.redisrecipes.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.junit.RedisProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import redis.clients.jedis.Jedis;

/**
 * A self-signed certificate for {@code localhost}, as files for a server and trust for a client.
 */
public record Certificate(Path certificateFile, Path keyFile, SSLContext trust) {
  private static final String PASSWORD = "changeit";

  public static Certificate createIn(Path directory) throws Exception {
    Path file = directory.resolve("store.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-alias",
                "server",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=dns:localhost",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(process.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return new Certificate(
        writePem(
            directory.resolve("cert.pem"),
            "CERTIFICATE",
            store.getCertificate("server").getEncoded()),
        writePem(
            directory.resolve("key.pem"),
            "PRIVATE KEY",
            store.getKey("server", PASSWORD.toCharArray()).getEncoded()),
        context);
  }

  /** Makes a running server accept TLS too, and returns that port. */
  public int serveOn(Jedis server) {
    int port = RedisProcess.freePort();
    server.configSet("tls-auth-clients", "no");
    server.configSet("tls-cert-file", certificateFile.toString());
    server.configSet("tls-key-file", keyFile.toString());
    server.configSet("tls-port", Integer.toString(port));
    return port;
  }

  private static Path writePem(Path file, String label, byte[] der) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
  }
}
