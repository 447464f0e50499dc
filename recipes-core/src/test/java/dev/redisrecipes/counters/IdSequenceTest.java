package dev.redisrecipes.counters;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdSequenceTest extends Fixture {
  @Test
  void noIdIsIssuedTwiceThoughRepliesAreLost() throws Exception {
    FaultProxy proxy = proxy();
    List<IdSequence> sequences =
        Stream.of(recipes, client(proxy.uri()))
            .map(client -> IdSequence.builder(client, "orders").blockSize(20).startAt(1).build())
            .toList();
    proxy.dropRepliesAtRandom(1, 0.05);
    Set<Long> issued = ConcurrentHashMap.newKeySet();
    Background.inParallel(
        8,
        thread -> {
          List<Long> own = Stream.generate(sequences.get(thread % 2)::next).limit(500).toList();
          assertThat(own).isSorted();
          issued.addAll(own);
        });
    sequences.get(0).next(1000).forEach(issued::add);
    assertThat(issued).hasSize(5000);
  }

  @Test
  void mostCallsTouchNoNetwork() {
    FaultProxy proxy = proxy();
    IdSequence ids = IdSequence.builder(client(proxy.uri()), "orders").startAt(0).build();
    assertThat(ids.next()).isZero();
    proxy.record();
    assertThat(LongStream.generate(ids::next).limit(1999).max()).hasValue(1999);
    assertThat(proxy.countSent("{orders}")).isEqualTo(1);
  }

  @Test
  void aRedisThatLostItsDataRepeatsNoId(EmbeddedRedis server) {
    long before = IdSequence.of(client(server.uri()), "orders").next(1000).max().orElseThrow();
    server.inject(Fault.restartEmpty());
    server.advanceClock(ofSeconds(1));
    assertThat(IdSequence.of(client(server.uri()), "orders").next())
        .isGreaterThan(before)
        .isLessThan(1L << 53);
  }

  @Test
  void theLastIdsAreExactAndThenItFails() {
    IdSequence ids =
        IdSequence.builder(recipes, "orders").blockSize(1).startAt(Long.MAX_VALUE - 1).build();
    assertThat(List.of(ids.next(), ids.next())).containsExactly(Long.MAX_VALUE - 1, Long.MAX_VALUE);
    assertThatThrownBy(ids::next).hasMessageContaining("overflow");
  }
}
