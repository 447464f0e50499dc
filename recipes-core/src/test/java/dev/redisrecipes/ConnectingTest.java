package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.testing.Background;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.util.Pool;

class ConnectingTest {
  @AutoClose
  private final EmbeddedRedis server = EmbeddedRedis.builder().password("s3cret +/@").start();

  private final String address = server.host() + ":" + server.port();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:s3cret%20+%2F%40@HOST/3",
        " REDIS://default:s3cret +/@@HOST/3\r\n",
        "redis://s3cret%20%2B%2f%40@HOST/3?protocol=2"
      })
  void aUriCarriesTheLoginAndTheDatabaseAsPeopleWriteThem(String uri) {
    try (Recipes recipes = Recipes.connect(uri.replace("HOST", address));
        Jedis jedis = new Jedis(server.uri())) {
      Tally.of(recipes).add();
      jedis.select(3);
      assertThat(jedis.get("recipes:tally:{n}")).isEqualTo("1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost:6379",
        "http://:hunter2@localhost",
        "redis://:hunter2",
        "redis://user:hunter2",
        "redis://:hunter2%@localhost",
        "redis://localhost/hunter2",
        "redis://localhost?password=hunter2",
        "redis-sentinel://:hunter2@localhost",
        "redis://localhost:99999"
      })
  void aBadUriIsRefusedWithoutItsPassword(String uri) {
    assertThat(stackTrace(catchThrowable(() -> Recipes.connect(uri))))
        .startsWith("java.lang.IllegalArgumentException")
        .doesNotContain("hunter2");
  }

  @Test
  void aWrongOrMissingPasswordIsNamedAndNotShown() {
    assertThat(stackTrace(catchThrowable(() -> Recipes.connect("redis://:hunter2@" + address))))
        .contains("RefusedException", "password is wrong")
        .doesNotContain("hunter2");
    assertThatThrownBy(() -> Recipes.connect("redis://" + address))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("demands a password");
  }

  @Test
  void nothingListeningIsSaid() {
    server.inject(Fault.refuseConnections());
    assertThatThrownBy(() -> Recipes.connect(server.uri()))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("nothing is listening at " + address);
  }

  @Test
  void anOldServerIsRefused() throws Exception {
    try (ServerSocket old = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      Background.start(
          () -> {
            while (true) {
              Socket client = old.accept();
              Background.start(() -> actAsRedis6(client));
            }
          });
      assertThatThrownBy(() -> Recipes.connect("redis://127.0.0.1:" + old.getLocalPort()))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("6.0.16", "6.2 or newer");
    }
  }

  @Test
  void credentialsAreAskedForEachConnection() {
    AtomicReference<String> password = new AtomicReference<>("s3cret +/@");
    try (Recipes recipes =
        Recipes.builder()
            .credentials(() -> new DefaultRedisCredentials(null, password.get()))
            .connect("redis://" + address)) {
      password.set("stale");
      server.inject(Fault.cutConnections());
      assertThatThrownBy(Tally.of(recipes)::get).isInstanceOf(RefusedException.class);
      password.set("s3cret +/@");
      assertThat(Tally.of(recipes).add()).isEqualTo(1);
    }
  }

  @Test
  void aUsersClientIsNeitherWaitedForNorClosed() throws Exception {
    try (UnifiedJedis jedis = UsersJedis.pooled(server.uri())) {
      Pool<Connection> pool = UsersJedis.poolOf(jedis);
      List<Connection> all = Stream.generate(pool::getResource).limit(pool.getMaxTotal()).toList();
      try (Recipes recipes = Recipes.using(jedis)) {
        assertThat(Tally.of(recipes).add()).isEqualTo(1);
      }
      all.forEach(Connection::close);
      assertThat(jedis.get("recipes:tally:{n}")).isEqualTo("1");
    }
  }

  @Test
  void aCustomProviderGetsItsConnectionsBack() throws Exception {
    try (UnifiedJedis owner = UsersJedis.pooled(server.uri())) {
      Pool<Connection> pool = UsersJedis.poolOf(owner);
      ConnectionProvider provider =
          new ConnectionProvider() {
            @Override
            public Connection getConnection() {
              return pool.getResource();
            }

            @Override
            public Connection getConnection(CommandArguments arguments) {
              return getConnection();
            }

            @Override
            public void close() {}
          };
      try (Recipes recipes = Recipes.using(UsersJedis.on(provider))) {
        assertThat(Tally.of(recipes).add()).isEqualTo(1);
      }
      assertThat(pool.getNumActive()).isZero();
      assertThat(owner.ping()).isEqualTo("PONG");
    }
  }

  @Test
  void closingEndsCallsAndLeavesNoThreadOrConnection() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Recipes recipes = Recipes.connect(server.uri());
    recipes.backend().wakeups().expectHints();
    Tally.of(recipes).add();
    server.inject(Fault.delayReply("INCR", Duration.ofHours(1)));
    Background<Long> stuck = Background.start(Tally.of(recipes)::addWithoutReceipt);
    eventually().until(() -> Tally.of(recipes).get() == 2);

    recipes.close();
    recipes.close();

    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("recipes-"))
        .isSubsetOf(before);
    assertThatThrownBy(stuck::join).isInstanceOf(OutcomeUnknownException.class);
    assertThatThrownBy(Tally.of(recipes)::get)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    try (Jedis jedis = new Jedis(server.uri())) {
      eventually().until(() -> jedis.clientList().lines().count() == 1);
    }
  }

  @Test
  void badSettingsAreRefusedAtOnce() {
    assertThatThrownBy(() -> Recipes.builder().namespace("")).hasMessage("The namespace is empty");
    assertThatThrownBy(() -> Recipes.builder().timeLimit(Duration.ZERO))
        .hasMessageContaining("time limit must be from 10 ms");
    assertThatThrownBy(() -> Durability.replicas(0)).hasMessageContaining("positive");
    assertThatThrownBy(() -> Recipes.builder().connect(server.uri().toString(), address))
        .hasMessageContaining("not a cluster");
  }

  private static String stackTrace(Throwable thrown) {
    return com.google.common.base.Throwables.getStackTraceAsString(thrown);
  }

  private static boolean actAsRedis6(Socket client) throws IOException {
    try (client) {
      BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      for (String line; (line = in.readLine()) != null; ) {
        if (line.startsWith("*") && in.readLine() != null) {
          String reply =
              in.readLine().equals("INFO")
                  ? "$20\r\nredis_version:6.0.16\r\n"
                  : "-ERR unknown command\r\n";
          client.getOutputStream().write(reply.getBytes(UTF_8));
        }
      }
      return true;
    }
  }
}
