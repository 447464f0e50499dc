package dev.redisrecipes.proof.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.BloomFilter;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.compact.ShardedHash;
import dev.redisrecipes.compact.ShardedSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Enough entries for shards to have split, and for a dense block beside a sparse one. */
final class CompactExhibit implements Exhibit {
  private static final String LONG = "long ".repeat(20);
  private static final Map<String, String> ENTRIES =
      Stream.concat(Stream.of(LONG), IntStream.range(0, 150).mapToObj(i -> "k" + i))
          .collect(Collectors.toMap(key -> key, key -> key + "!"));
  private static final List<Long> NUMBERS = List.of(0L, 7L, Long.MAX_VALUE);

  @Override
  public void write(Recipes recipes) {
    hash(recipes).putAll(ENTRIES);
    ShardedSet.of(recipes, "numbers", Long.class).addAll(NUMBERS);
    ShardedSet.of(recipes, "names", String.class).addAll(List.of("ada", LONG));
    LocationStore homes = LocationStore.of(recipes, "homes");
    homes.setAll(
        LongStream.range(0, 300)
            .boxed()
            .collect(Collectors.toMap(id -> id, id -> Location.of("US", "CA"))));
    homes.set(Long.MAX_VALUE, Location.of("日本"));
    filter(recipes).addAll(List.of("ada", "bob"));
  }

  @Override
  public void open(Recipes recipes) {
    assertThat(hash(recipes).getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
    assertThat(hash(recipes).keys()).containsExactlyInAnyOrderElementsOf(ENTRIES.keySet());
    assertThat(hash(recipes).size()).isEqualTo(ENTRIES.size());
    assertThat(ShardedSet.of(recipes, "numbers", Long.class).containsEach(NUMBERS))
        .containsOnly(true);
    assertThat(ShardedSet.of(recipes, "names", String.class).members())
        .containsExactlyInAnyOrder("ada", LONG);
    LocationStore homes = LocationStore.of(recipes, "homes");
    assertThat(homes.get(299)).contains(Location.of("US", "CA"));
    assertThat(homes.get(Long.MAX_VALUE)).contains(Location.of("日本"));
    assertThat(homes.count().byCountry()).isEqualTo(Map.of("US", 300L, "日本", 1L));
    assertThat(filter(recipes).mightContainEach(List.of("ada", "bob", "eve")))
        .containsExactly(true, true, false);
  }

  private static ShardedHash<String> hash(Recipes recipes) {
    return ShardedHash.builder(recipes, "emails", String.class).partitions(1).build();
  }

  private static BloomFilter filter(Recipes recipes) {
    return BloomFilter.of(recipes, "seen", 100, 0.001);
  }
}
