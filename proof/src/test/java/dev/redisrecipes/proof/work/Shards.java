package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.BloomFilter;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.compact.ShardedHash;
import dev.redisrecipes.compact.ShardedSet;
import java.util.List;

/** The compact collections stay whole while they split: right values, and sizes that agree. */
final class Shards implements Workload {
  private final Ledger entries = new Ledger("hash entries");
  private final Ledger members = new Ledger("set members");
  private final Ledger homes = new Ledger("locations");
  private final Ledger seen = new Ledger("filter items");

  @Override
  public Step join(Recipes client) {
    ShardedHash<String> hash = hash(client);
    ShardedSet<String> set = set(client);
    LocationStore store = LocationStore.of(client, "homes");
    return random -> {
      switch (random.nextInt(4)) {
        case 0 -> entries.write(id -> hash.put(id, "value " + id));
        case 1 -> members.write(set::add);
        case 2 -> homes.write(id -> store.set(Long.parseLong(id), homeOf(id)));
        default -> seen.write(filter(client)::add);
      }
    };
  }

  @Override
  public void check(Recipes client) {
    List<String> keys = hash(client).keys().toList();
    entries.assertNoneInvented(keys);
    assertThat(hash(client).size()).isEqualTo(keys.size());
    assertThat(hash(client).getAll(keys))
        .hasSameSizeAs(keys)
        .allSatisfy((id, value) -> assertThat(value).isEqualTo("value " + id));

    List<String> found = set(client).members().toList();
    members.assertNoneInvented(found);
    assertThat(set(client).size()).isEqualTo(found.size());

    LocationStore store = LocationStore.of(client, "homes");
    assertThat(store.getAll(homes.possible().stream().map(Long::valueOf).toList()))
        .isNotEmpty()
        .hasSize((int) store.size())
        .allSatisfy((id, home) -> assertThat(home).isEqualTo(homeOf(id.toString())));
    assertThat(filter(client).mightContainEach(List.copyOf(seen.confirmed()))).contains(true);
  }

  @Override
  public void tidy(Recipes client) {
    hash(client).clear();
    set(client).clear();
    LocationStore.of(client, "homes").clear();
    filter(client).clear();
  }

  private static Location homeOf(String id) {
    return Location.of("Country " + Long.parseLong(id) % 500);
  }

  private static ShardedHash<String> hash(Recipes client) {
    return ShardedHash.builder(client, "hash", String.class).partitions(2).build();
  }

  private static ShardedSet<String> set(Recipes client) {
    return ShardedSet.builder(client, "set", String.class).partitions(2).build();
  }

  private static BloomFilter filter(Recipes client) {
    return BloomFilter.of(client, "seen", 100_000, 0.01);
  }
}
