package dev.redisrecipes.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.redisrecipes.embedded.junit.RedisTest;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.resps.ScanResult;

@RedisTest
class EmbeddedRedisTest {
  private EmbeddedRedis server;
  @AutoClose private Wire wire;
  @AutoClose private Wire other;

  @BeforeEach
  void connect(EmbeddedRedis given) throws IOException {
    server = given;
    wire = new Wire(server.port());
    other = new Wire(server.port());
  }

  @Test
  void oneClockMovesTimeExpiryAndTimeOuts() throws IOException {
    long before = Long.parseLong(wire.call("TIME").split("\\|", -1)[2]);
    wire.call("SET", "k", "v", "EX", "3000");
    other.write("BLPOP list 3000\r\n");
    awaitBlocked(1);

    server.advanceClock(Duration.ofHours(1));

    assertThat(other.read()).isEqualTo("*-1|");
    assertThat(wire.call("DBSIZE")).isEqualTo(":0|");
    assertThat(Long.parseLong(wire.call("TIME").split("\\|", -1)[2]))
        .isBetween(before + 3600, before + 3660);
  }

  @Test
  void anUntouchedKeyExpiresAndSpoilsItsWatchers() throws IOException {
    wire.write("SET k v PX 200\r\nWATCH k\r\nMULTI\r\n");
    assertThat(wire.read() + wire.read() + wire.read()).isEqualTo("+OK|+OK|+OK|");
    await().until(() -> other.call("DBSIZE").equals(":0|"));
    assertThat(wire.call("EXEC")).isEqualTo("*-1|");
  }

  @Test
  void blockedClientsAreServedInOrderAndThenGoOn() throws IOException {
    try (Wire second = new Wire(server.port())) {
      other.write("BLPOP list 0\r\nPING\r\n");
      awaitBlocked(1);
      second.write("BLPOP list 0\r\n");
      awaitBlocked(2);
      wire.call("RPUSH", "list", "a", "b");
      assertThat(other.read() + other.read()).isEqualTo("*2|$4|list|$1|a|+PONG|");
      assertThat(second.read()).isEqualTo("*2|$4|list|$1|b|");
    }
  }

  @Test
  void aBlockedClientThatLeavesTakesNothing() throws IOException {
    other.write("BLPOP list 0\r\n");
    awaitBlocked(1);
    other.close();
    awaitBlocked(0);
    wire.call("RPUSH", "list", "a");
    assertThat(wire.call("LLEN", "list")).isEqualTo(":1|");
  }

  @Test
  void messagesReachChannelsAndPatterns() throws IOException {
    other.call("HELLO", "3");
    other.call("SUBSCRIBE", "news");
    other.call("PSUBSCRIBE", "n*");
    assertThat(wire.call("PUBLISH", "news", "hi")).isEqualTo(":2|");
    assertThat(other.read() + other.read())
        .isEqualTo(">3|$7|message|$4|news|$2|hi|>4|$8|pmessage|$2|n*|$4|news|$2|hi|");
  }

  @Test
  void requestsMayArriveInAnyPiecesAndSizes() throws IOException {
    for (char c : "*2\r\n$4\r\nECHO\r\n$3\r\n\0\r\377\r\n".toCharArray()) {
      wire.write(String.valueOf(c));
    }
    assertThat(wire.read()).isEqualTo("$3|\0\r\377|");
    String large = "x".repeat(20 << 20);
    assertThat(wire.call("ECHO", large)).hasSize(large.length() + 11);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*1\r\n$999999999999\r\n",
        "*x\r\n",
        "*1\r\n:1\r\n",
        "*1\r\n$-5\r\n",
        "GET \"open\r\n"
      })
  void aMalformedRequestClosesOnlyItsConnection(String bytes) throws IOException {
    other.write(bytes);
    assertThat(other.read()).startsWith("-ERR Protocol error");
    assertThat(other.isClosedByServer()).isTrue();
    assertThat(wire.call("PING")).isEqualTo("+PONG|");
  }

  @Test
  void aScanSeesEveryKeyThatStaysWhileOthersComeAndGo() {
    try (Jedis jedis = new Jedis(server.uri())) {
      IntStream.range(0, 500).forEach(i -> jedis.set((i % 5 == 0 ? "stays" : "goes") + i, "v"));
      Set<String> seen = new HashSet<>();
      String cursor = "0";
      do {
        ScanResult<String> page = jedis.scan(cursor);
        seen.addAll(page.getResult());
        jedis.keys("goes*").stream().limit(25).forEach(jedis::del);
        cursor = page.getCursor();
      } while (!cursor.equals("0"));
      assertThat(seen).filteredOn(key -> key.startsWith("stays")).hasSize(100);
    }
  }

  @Test
  void aPasswordIsDemandedAndTravelsInTheUri() throws IOException {
    try (EmbeddedRedis guarded = EmbeddedRedis.builder().password("p@ss wörd").start();
        Wire stranger = new Wire(guarded.port());
        Jedis jedis = new Jedis(guarded.uri())) {
      assertThat(stranger.call("GET", "k")).startsWith("-NOAUTH");
      assertThat(stranger.call("AUTH", "guess")).startsWith("-WRONGPASS");
      assertThat(jedis.set("k", "v")).isEqualTo("OK");
    }
  }

  @Test
  void aDroppedReplyWasApplied() throws IOException {
    server.inject(Fault.dropReply("incr"));
    assertThat(other.call("PING")).isEqualTo("+PONG|");
    other.write("INCR n\r\n");
    assertThat(other.isClosedByServer()).isTrue();
    assertThat(wire.call("INCR", "n")).isEqualTo(":2|");
  }

  @Test
  void aDelayedReplyHoldsBackWhatFollowsIt() throws IOException {
    server.inject(Fault.delayReply("INCR", Duration.ofHours(1)));
    other.write("INCR n\r\nINCR n\r\n");
    await().until(() -> wire.call("GET", "n").equals("$1|1|"));
    server.advanceClock(Duration.ofHours(1));
    assertThat(other.read() + other.read()).isEqualTo(":1|:2|");
  }

  @Test
  void connectionsCanBeRefusedAndCut() throws IOException {
    wire.call("PING");
    server.inject(Fault.refuseConnections());
    assertThatThrownBy(() -> new Wire(server.port())).isInstanceOf(ConnectException.class);
    assertThat(wire.call("PING")).isEqualTo("+PONG|");
    server.inject(Fault.cutConnections());
    assertThat(wire.isClosedByServer()).isTrue();
    server.heal();
    try (Wire again = new Wire(server.port())) {
      assertThat(again.call("PING")).isEqualTo("+PONG|");
    }
  }

  @Test
  void aRestartForgetsScriptsAndKeepsDataOnRequest() throws IOException {
    wire.call("SET", "k", "v");
    String sha = wire.call("SCRIPT", "LOAD", "return 1").split("\\|", -1)[1];
    server.inject(Fault.restart());
    try (Wire again = new Wire(server.port())) {
      assertThat(again.call("GET", "k") + again.call("EVALSHA", sha, "0"))
          .startsWith("$1|v|-NOSCRIPT");
    }
    server.inject(Fault.restartEmpty());
    try (Wire again = new Wire(server.port())) {
      assertThat(again.call("DBSIZE")).isEqualTo(":0|");
    }
  }

  @Test
  void closingEndsTheThreadEvenUnderAnEndlessScript() throws IOException {
    wire.write("EVAL \"while true do pcall(function() while true do end end) end\" 0\r\n");
    Thread loop =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("embedded-redis-" + server.port()))
            .findAny()
            .orElseThrow();
    await().until(() -> Arrays.toString(loop.getStackTrace()).contains(".lua.Closure"));
    server.close();
    assertThat(loop.isAlive()).isFalse();
  }

  private void awaitBlocked(int count) {
    await().until(() -> wire.call("INFO", "clients").contains("blocked_clients:" + count));
  }
}
