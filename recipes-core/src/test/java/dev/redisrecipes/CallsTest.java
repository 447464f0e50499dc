package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Merger;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.StoredSettings;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallsTest extends Fixture {
  @Test
  void aVitalWriteWhoseReplyIsLostAppliesOnceAndKeepsItsResult() {
    FaultProxy proxy = proxy();
    Tally tally = Tally.of(client(proxy.uri()));
    tally.add();
    proxy.dropReplyTo("EVALSHA");

    Reply reply = tally.backend().run(Tally.ADD.call(tally.key()).arg(1L << 50));

    assertThat(reply.wasInDoubt()).isTrue();
    assertThat(reply.get(0).asLong()).isEqualTo((1L << 50) + 1).isEqualTo(tally.get());
    assertThat(reply.get(1).get(0).asBytes()).containsExactly(0, 255);
  }

  @Test
  void aCopyThatArrivesAfterItsRetryChangesNothing() {
    FaultProxy proxy = proxy();
    Tally tally = Tally.of(client(proxy.uri()));
    tally.add();
    FaultProxy.Trap stranded = proxy.strand("EVALSHA");
    tally.add();
    tally.add();
    stranded.release();
    assertThat(tally.get()).isEqualTo(3);
  }

  @Test
  void aCopyThatArrivesAfterItsReceiptHasGoneIsRefused() {
    FaultProxy proxy = proxy();
    Tally tally = Tally.of(client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(1))));
    tally.add();
    FaultProxy.Trap stranded = proxy.strand("EVALSHA");
    tally.add();
    eventually().until(() -> keys().equals(Set.of(tally.key().toString())));
    stranded.release();
    assertThat(tally.get()).isEqualTo(2);
  }

  @Test
  void aPlainWriteIsNeverResentAndAReadIs() {
    FaultProxy proxy = proxy();
    Tally tally = Tally.of(client(proxy.uri()));
    proxy.dropReplyTo("INCR");
    assertThatThrownBy(tally::addWithoutReceipt)
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("may have been applied");
    proxy.dropReplyTo("EVAL");
    assertThat(tally.get()).isEqualTo(1);
  }

  @Test
  void manyThreadsLosingRepliesCountExactly() throws Exception {
    FaultProxy proxy = proxy();
    Recipes client = client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(30)));
    proxy.dropRepliesAtRandom(1, 0.05);
    Set<Long> results = ConcurrentHashMap.newKeySet();
    Background.inParallel(
        16, thread -> IntStream.range(0, 100).forEach(i -> results.add(Tally.of(client).add())));
    assertThat(results).hasSize(1600);
    assertThat(Tally.of(recipes).get()).isEqualTo(1600);
  }

  @Test
  void aSilentConnectionIsReplacedWithinTheTimeLimit() {
    FaultProxy proxy = proxy();
    Tally tally = Tally.of(client(proxy.uri()));
    tally.add();
    proxy.silenceConnections();
    assertThat(tally.add()).isEqualTo(2);
  }

  @Test
  void anOutageEndsACallThatWasNeverSentAsUnavailable(EmbeddedRedis server) {
    Tally tally = Tally.of(client(server.uri(), builder -> builder.timeLimit(ofMillis(700))));
    server.inject(Fault.refuseConnections());
    server.inject(Fault.cutConnections());
    assertThatThrownBy(tally::get)
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("nothing is listening");
    assertThatThrownBy(tally::add).isInstanceOf(UnavailableException.class);
    server.heal();
    assertThat(tally.add()).isEqualTo(1);
  }

  @Test
  void flushedScriptsRestartsAndClockJumpsGoUnnoticed(EmbeddedRedis server) {
    Tally tally = Tally.of(client(server.uri()));
    List<Runnable> faults =
        List.of(
            () -> server.inject(Fault.flushScripts()),
            () -> server.inject(Fault.restart()),
            () -> server.advanceClock(Duration.ofDays(1)));
    long expected = 0;
    for (Runnable fault : faults) {
      fault.run();
      assertThat(tally.add()).isEqualTo(++expected);
      fault.run();
      assertThat(tally.get()).isEqualTo(expected);
    }
  }

  @Test
  void aRetryAfterAClockJumpCannotApplyTwice(EmbeddedRedis server) throws Exception {
    FaultProxy proxy = closeLater(new FaultProxy(server.uri()));
    Tally tally = Tally.of(client(proxy.uri()));
    tally.add();
    FaultProxy.Trap held = proxy.holdReplyTo("EVALSHA");
    Background<Long> adding = Background.start(tally::add);
    held.awaitSprung();
    server.advanceClock(Duration.ofHours(1));
    client(server.uri()).backend().sweeper().sweepNow();
    proxy.cutConnections();

    assertThatThrownBy(adding::join).isInstanceOf(OutcomeUnknownException.class);
    assertThat(tally.get()).isEqualTo(2);
  }

  @Test
  void receiptsDoNotPileUp() {
    Tally tally = Tally.of(recipes);
    IntStream.range(0, 200).forEach(i -> tally.add());
    assertThat(
            keys().stream().filter(key -> key.contains(":receipts:")).mapToLong(jedis::hlen).sum())
        .isLessThan(10);
    recipes.close();
    assertThat(keys()).containsExactly(tally.key().toString());
  }

  @Test
  void anInterruptNeitherEndsACallNorIsLost() {
    Thread.currentThread().interrupt();
    assertThat(Tally.of(recipes).add()).isEqualTo(1);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void manyCallersShareAFewConnections() throws Exception {
    FaultProxy proxy = proxy();
    Recipes client = client(proxy.uri());
    Background.inParallel(
        64,
        thread ->
            IntStream.range(0, 30)
                .forEach(i -> Tally.of(client, "n" + thread).addWithoutReceipt()));
    assertThat(proxy.connections()).isLessThan(8);
    assertThat(Tally.of(client, "n63").get()).isEqualTo(30);
  }

  @Test
  void runAllKeepsRepliesInOrderAndOwnsUpToPartialWork() {
    Backend backend = recipes.backend();
    IntFunction<Call> add =
        i -> Call.command(Effect.WRITE, "INCRBY").key(backend.key("tally", "n" + i)).arg(i);
    assertThat(backend.runAll(IntStream.range(0, 2000).mapToObj(add).toList()))
        .map(Reply::asLong)
        .isEqualTo(LongStream.range(0, 2000).boxed().toList());
    jedis.rpush(backend.key("tally", "n5000").toString(), "not a number");
    assertThatThrownBy(() -> backend.runAll(List.of(add.apply(1), add.apply(5000))))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("another type");
  }

  @Test
  void mergedRequestsEachGetTheirOwnAnswer() throws Exception {
    Script addEach = Script.load(Tally.class, "add-each", Effect.ONCE);
    Tally tally = Tally.of(recipes);
    AtomicInteger calls = new AtomicInteger();
    Merger<Integer, Long> merger =
        new Merger<>(
            recipes.backend(),
            100,
            new Merger.Plan<>() {
              @Override
              public Call merge(List<Integer> amounts) {
                calls.incrementAndGet();
                Call call = addEach.call(tally.key());
                amounts.forEach(amount -> call.arg(amount));
                return call;
              }

              @Override
              public List<Long> split(List<Integer> amounts, Reply reply) {
                return Lists.transform(reply.items(), Reply::asLong);
              }
            });
    Background.inParallel(
        32,
        thread ->
            IntStream.range(0, 50)
                .forEach(
                    i ->
                        assertThat(merger.run(thread % 2 == 0 ? 1 : -1) > 0)
                            .isEqualTo(thread % 2 == 0)));
    assertThat(tally.get()).isEqualTo(800);
    assertThat(calls.get()).isLessThan(1600);
  }

  @Test
  void aKeyOfAnotherTypeIsNamed() {
    Tally tally = Tally.of(recipes);
    jedis.rpush(tally.key().toString(), "item");
    assertThatThrownBy(tally::add)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(tally.key().toString(), "another type");
  }

  @Test
  void settingsAreStoredByTheFirstWriterAndMustAgree() {
    Key key = recipes.backend().key("tally", "n").part("settings");
    StoredSettings.of(recipes.backend(), key, Map.of("partitions", 16)).beforeRead();
    assertThat(keys()).isEmpty();
    StoredSettings.of(recipes.backend(), key, Map.of("partitions", 16)).beforeWrite();
    StoredSettings other = StoredSettings.of(client().backend(), key, Map.of("partitions", 4));
    assertThatThrownBy(other::beforeWrite)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("partitions=16", "partitions=4");
    assertThatThrownBy(other::beforeRead).isInstanceOf(RefusedException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void bothProtocolsReadAlike(int protocol) {
    Backend backend = client(URI.create(redis.uri() + "?protocol=" + protocol)).backend();
    Key key = backend.key("tally", "n");
    backend.run(Call.command(Effect.WRITE, "HSET").key(key).arg("f").arg("v"));
    backend.run(Call.command(Effect.WRITE, "ZADD").key(key.part("z")).arg("-inf").arg("m"));
    assertThat(backend.run(Call.command(Effect.READ, "HGETALL").key(key)).flatItems())
        .map(Reply::asText)
        .containsExactly("f", "v");
    assertThat(
            backend
                .run(
                    Call.command(Effect.READ, "ZRANGE")
                        .key(key.part("z"))
                        .arg(0)
                        .arg(0)
                        .arg("WITHSCORES"))
                .flatItems()
                .get(1)
                .asDouble())
        .isEqualTo(Double.NEGATIVE_INFINITY);
  }
}
