package dev.redisrecipes.compact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.CodecException;
import dev.redisrecipes.testing.Fixture;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShardedSetTest extends Fixture {
  @Test
  void longsFollowAHashSet() {
    long[] edges = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE - 1};
    followsAHashSet(
        Long.class,
        random ->
            random.nextInt(20) == 0
                ? edges[random.nextInt(edges.length)]
                : random.nextInt(6000) - 3000L);
  }

  @Test
  void textFollowsAHashSet() {
    followsAHashSet(
        String.class,
        random -> Integer.toString(random.nextInt(1000)).repeat(random.nextInt(3) * 15));
  }

  private <T> void followsAHashSet(Class<T> type, Function<Random, T> members) {
    List<ShardedSet<T>> handles =
        Stream.of(recipes, client())
            .map(client -> ShardedSet.builder(client, "s", type).partitions(2).build())
            .toList();
    Set<T> model = new HashSet<>();
    Random random = new Random(3);
    for (int step = 0; step < 1500; step++) {
      ShardedSet<T> set = handles.get(random.nextInt(2));
      List<T> some = Stream.generate(() -> members.apply(random)).limit(20).toList();
      T one = some.get(0);
      switch (random.nextInt(6)) {
        case 0 -> assertThat(set.add(one)).isEqualTo(model.add(one));
        case 1 -> assertThat(set.remove(one)).isEqualTo(model.remove(one));
        case 2 -> assertThat(set.addAll(some)).isEqualTo(some.stream().filter(model::add).count());
        case 3 ->
            assertThat(set.containsEach(some))
                .isEqualTo(some.stream().map(model::contains).toList());
        default -> assertThat(set.contains(one)).isEqualTo(model.contains(one));
      }
      if (step % 300 == 299) {
        assertThat(set.size()).isEqualTo(model.size());
        List<T> all = set.members().toList();
        assertThat(all).hasSameSizeAs(model);
        assertThat(new HashSet<>(all)).isEqualTo(model);
        assertThat(set.page(10, set.page(10).next().orElseThrow()).items())
            .extracting(ShardedSet.Member::value)
            .isEqualTo(all.subList(10, 20));
      }
    }
    handles.get(0).delete();
    assertThat(keys()).isEmpty();
    assertThat(handles.get(1).members()).isEmpty();
  }

  @Test
  void bytesThatLookLikeMarksAreMembersToo() {
    ShardedSet<byte[]> set = ShardedSet.of(recipes, "s", byte[].class);
    List<byte[]> members = List.of(new byte[0], new byte[] {-1}, new byte[] {-2, 1});
    assertThat(set.addAll(members)).isEqualTo(3);
    assertThat(set.members()).containsExactlyInAnyOrderElementsOf(members);
    assertThatThrownBy(() -> set.add(new byte[1025])).hasMessageContaining("1 KiB");
  }

  @Test
  void aUnionCountsEachMemberOnce() {
    ShardedSet<Long> small = ShardedSet.of(recipes, "a", long.class);
    ShardedSet<Long> large = ShardedSet.of(recipes, "b", Long.class);
    small.addAll(LongStream.range(-100, 100).boxed().toList());
    large.addAll(LongStream.range(0, 10_000).boxed().toList());
    assertThat(ShardedSet.unionSize(List.of(small, large))).isEqualTo(10_100);
    assertThatThrownBy(() -> ShardedSet.of(recipes, "a", String.class).size())
        .hasMessageContainingAll("layout=intset", "layout=hash");
  }

  @Test
  void aMemberThatNoLongerDecodesBlocksNoOtherAndCanBeRemoved() {
    ShardedSet<Long> wide = ShardedSet.of(recipes, "s", Long.class);
    wide.addAll(LongStream.range(0, 50).boxed().toList());
    wide.add(Long.MAX_VALUE);
    ShardedSet<Integer> narrow = ShardedSet.of(recipes, "s", Integer.class);

    List<Integer> met = new ArrayList<>();
    assertThatThrownBy(() -> narrow.members().forEach(met::add))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining(Long.MAX_VALUE + " of s");
    assertThat(met).hasSize(50);

    for (ShardedSet.Member<Integer> member : narrow.page(100).items()) {
      try {
        assertThat(member.value()).isBetween(0, 49);
      } catch (CodecException e) {
        assertThat(member.remove()).isTrue();
      }
    }
    assertThat(narrow.members()).hasSize(50);
  }
}
