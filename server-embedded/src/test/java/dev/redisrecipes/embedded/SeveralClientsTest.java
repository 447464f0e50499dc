package dev.redisrecipes.embedded;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What takes more than one connection, or time, and so escapes the differential tests. */
class SeveralClientsTest {
  @AutoClose private final EmbeddedRedis server = EmbeddedRedis.start();
  @AutoClose private final Wire wire = new Wire(server.port());
  @AutoClose private final Wire other = new Wire(server.port());

  SeveralClientsTest() throws IOException {}

  @Test
  void anUntouchedKeyExpiresAndSendsItsNotification() throws IOException {
    wire.call("CONFIG", "SET", "notify-keyspace-events", "Ex");
    other.call("SUBSCRIBE", "__keyevent@0__:expired");
    wire.call("SET", "soon", "v", "PX", "20");
    assertThat(other.read()).endsWith("|soon|");
    wire.call("SET", "later", "v", "EX", "3000");
    server.advanceClock(Duration.ofHours(1));
    assertThat(other.read()).endsWith("|later|");
  }

  @Test
  void theMemoryOfALargeHashIsEstimatedFromASample() throws IOException {
    wire.call("EVAL", "for i = 1, 5000 do redis.call('HSET', 'h', i, ('x'):rep(1000)) end", "0");
    assertThat(Long.parseLong(wire.call("MEMORY", "USAGE", "h").replaceAll("\\D", "")))
        .isBetween(5_000_000L, 5_500_000L);
  }

  @Test
  void aKilledWaiterTakesNoItemWithIt() throws IOException {
    String id = other.call("CLIENT", "ID").replaceAll("\\D", "");
    block("BLPOP k 0");
    wire.write("CLIENT KILL ID " + id + "\r\nRPUSH k item\r\nLLEN k\r\n");
    assertThat(wire.read() + wire.read() + wire.read()).isEqualTo(":1|:1|:1|");
    assertThat(other.isClosedByServer()).isTrue();
  }

  @Test
  void aBlockedStreamReaderGetsOnlyWhatComesNext() throws IOException {
    wire.call("XADD", "s", "1-1", "old", "v");
    block("XREAD BLOCK 0 STREAMS s $");
    wire.call("XADD", "s", "2-1", "new", "v");
    assertThat(other.read()).contains("2-1").doesNotContain("1-1");
  }

  @Test
  void aBlockedGroupReaderIsServedOrToldThatItsGroupHasGone() throws IOException {
    wire.call("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM");
    block("XREADGROUP GROUP g c BLOCK 0 STREAMS s >");
    wire.call("XADD", "s", "1-1", "f", "v");
    assertThat(other.read()).contains("1-1");
    block("XREADGROUP GROUP g c BLOCK 0 STREAMS s >");
    wire.call("FLUSHALL");
    assertThat(other.read()).startsWith("-NOGROUP");
  }

  @Test
  void aBlockedPopIgnoresOtherTypesAndFollowsASwap() throws IOException {
    block("BLPOP k 0");
    wire.call("SET", "k", "not a list");
    wire.call("SELECT", "1");
    wire.call("RPUSH", "k", "item");
    wire.call("SWAPDB", "0", "1");
    assertThat(other.read()).isEqualTo("*2|$1|k|$4|item|");
  }

  @Test
  void clientsCanBeUnblockedPausedSilencedAndKilled() throws IOException {
    String id = other.call("CLIENT", "ID").replaceAll("\\D", "");
    block("BLPOP k 0");
    wire.call("CLIENT", "UNBLOCK", id, "ERROR");
    assertThat(other.read()).startsWith("-UNBLOCKED");

    wire.call("CLIENT", "PAUSE", "3000000", "WRITE");
    other.write("CLIENT SETNAME paused\r\nSET k v\r\n");
    other.read();
    assertThat(wire.call("GET", "k")).isEqualTo("$-1|");
    wire.call("CLIENT", "UNPAUSE");
    assertThat(other.read()).isEqualTo("+OK|");

    other.write("CLIENT REPLY SKIP\r\nECHO unheard\r\n");
    assertThat(other.inline("ECHO heard")).isEqualTo("$5|heard|");
    assertThat(wire.call("CLIENT", "KILL", "ID", id)).isEqualTo(":1|");
    assertThat(other.isClosedByServer()).isTrue();
  }

  @Test
  void shardChannelsAreApartFromPlainOnes() throws IOException {
    other.call("SSUBSCRIBE", "c");
    assertThat(wire.call("PUBLISH", "c", "m") + wire.call("SPUBLISH", "c", "m"))
        .isEqualTo(":0|:1|");
    assertThat(other.read()).startsWith("*3|$8|smessage");
  }

  @Test
  void aRunawayScriptCanBeKilledUnlessItHasWritten() throws IOException {
    wire.call("CONFIG", "SET", "busy-reply-threshold", "5");
    other.send("EVAL", "while true do pcall(function() while true do end end) end", "0");
    await().until(() -> wire.call("PING").startsWith("-BUSY"));
    assertThat(wire.call("SCRIPT", "KILL")).isEqualTo("+OK|");
    assertThat(other.read()).startsWith("-ERR Script killed by user");
    assertThat(other.call("EVAL", "local function f() return 1 + f() end return f()", "0"))
        .contains("stack overflow");

    other.send("EVAL", "redis.call('SET', 'k', 'v') while true do end", "0");
    await().until(() -> wire.call("PING").startsWith("-BUSY"));
    assertThat(wire.call("SCRIPT", "KILL")).startsWith("-UNKILLABLE");
    wire.send("SHUTDOWN", "NOSAVE");
    assertThat(wire.isClosedByServer()).isTrue();
  }

  @Test
  void aLibraryThatNeverLoadsIsStopped() throws IOException {
    assertThat(wire.call("FUNCTION", "LOAD", "#!lua name=x\nwhile true do end"))
        .contains("FUNCTION LOAD timeout");
  }

  @Test
  void aSubscriberThatNeverReadsIsDropped() throws IOException {
    other.call("SUBSCRIBE", "c");
    String message = "x".repeat(1 << 20);
    await().pollInterval(ofMillis(1)).until(() -> wire.call("PUBLISH", "c", message).equals(":0|"));
    assertThat(wire.call("PING")).isEqualTo("+PONG|");
  }

  @Test
  void aRequestOverTheLimitIsNamed() throws IOException {
    wire.call("CONFIG", "SET", "proto-max-bulk-len", "1mb");
    other.write("*1\r\n$1048577\r\n");
    assertThat(other.read()).isEqualTo("-ERR Protocol error: invalid bulk length|");
    assertThat(wire.call("EVAL", "local t = {} t[1] = t return t", "0")).contains("stack limit");
  }

  @Test
  void missingFeaturesAreRefusedByName() throws IOException {
    assertThat(wire.call("DUMP", "k"))
        .isEqualTo("-ERR DUMP is not supported: the embedded server has no serialized values|");
    assertThat(wire.call("CONFIG", "SET", "maxmemory", "1mb")).contains("supports only '0'");
  }

  @Test
  void commandsAreCounted() throws IOException {
    wire.call("EVAL", "return redis.pcall('INCRBY', 'k', 'x')", "0");
    wire.call("INCRBY");
    assertThat(wire.call("INFO", "commandstats"))
        .containsPattern("cmdstat_incrby:calls=1,.*rejected_calls=1,failed_calls=1");
    wire.call("CONFIG", "RESETSTAT");
    assertThat(wire.call("INFO", "all")).doesNotContain("cmdstat_incrby");
  }

  private void block(String command) throws IOException {
    other.write(command + "\r\n");
    await()
        .pollDelay(Duration.ZERO)
        .until(() -> wire.call("INFO", "clients").contains("blocked_clients:1"));
  }
}
