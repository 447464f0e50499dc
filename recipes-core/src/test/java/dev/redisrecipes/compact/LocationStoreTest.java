package dev.redisrecipes.compact;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.RefusedException;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.Fixture;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LocationStoreTest extends Fixture {
  private static final List<Location> PLACES =
      List.of(
          Location.of("US", "CA"),
          Location.of("US", "NY"),
          Location.of("US"),
          Location.of("中国", "广东"),
          Location.of("a\",\"b", "{c}"),
          Location.of("a", "\",\"b{c}"));

  @Test
  void followsAHashMapForDenseAndFarApartIds() {
    List<LocationStore> handles =
        List.of(LocationStore.of(recipes, "homes"), LocationStore.of(client(), "homes"));
    Map<Long, Location> model = new HashMap<>();
    Random random = new Random(4);
    Supplier<Long> ids =
        () ->
            switch (random.nextInt(8)) {
              case 0 -> Long.MAX_VALUE - random.nextInt(5);
              case 1 -> (long) random.nextInt(200) << 40;
              default -> 3500L + random.nextInt(1500);
            };
    for (int step = 0; step < 900; step++) {
      LocationStore store = handles.get(random.nextInt(2));
      Map<Long, Location> some = new HashMap<>();
      IntStream.range(0, 15)
          .forEach(i -> some.put(ids.get(), PLACES.get(random.nextInt(PLACES.size()))));
      long id = ids.get();
      switch (random.nextInt(5)) {
        case 0 -> {
          store.setAll(some);
          model.putAll(some);
        }
        case 1 -> assertThat(store.remove(id)).isEqualTo(model.remove(id) != null);
        case 2 ->
            assertThat(store.count(some.keySet()).byLocation())
                .isEqualTo(tally(some.keySet().stream().map(model::get).filter(Objects::nonNull)));
        default -> assertThat(store.get(id)).isEqualTo(Optional.ofNullable(model.get(id)));
      }
      if (step % 150 == 149) {
        assertThat(store.count().byLocation()).isEqualTo(tally(model.values().stream()));
        assertThat(store.getAll(model.keySet())).isEqualTo(model);
        assertThat(store.size()).isEqualTo(model.size());
      }
    }
    assertThat(keys()).as("a dense block").anyMatch(key -> key.endsWith("}:1"));
    assertThat(handles.get(0).removeAll(model.keySet())).isEqualTo(model.size());
    assertThat(keys()).singleElement().asString().contains("location-codes");
  }

  private static Map<Location, Long> tally(Stream<Location> locations) {
    return locations.collect(Collectors.groupingBy(location -> location, Collectors.counting()));
  }

  @Test
  void racingClientsAgreeOnCodesAndLoseNothingAsBlocksTurnDense() throws Exception {
    Background.inParallel(
        4,
        thread -> {
          LocationStore store = LocationStore.of(client(), "homes");
          IntStream.range(0, 300)
              .forEach(i -> store.set(4L * i + thread, Location.of("c" + i % 3, "r" + i)));
        });
    LocationStore store = LocationStore.of(recipes, "homes");
    LocationCounts counts = store.count();
    assertThat(counts.byCountry()).isEqualTo(Map.of("c0", 400L, "c1", 400L, "c2", 400L));
    assertThat(counts.byRegion("c1")).hasSize(100).containsEntry("r1", 4L);
    assertThat(counts.total()).isEqualTo(1200);
    store.clear();
    assertThat(keys()).hasSize(1);
  }

  @Test
  void namesAreCleanedAndBadInputIsNamed() {
    assertThat(Location.of(" Co\u0302te d'Ivoire\n", "\u00A0"))
        .isEqualTo(Location.of("Côte d'Ivoire"));
    assertThatThrownBy(() -> Location.of(" ")).hasMessageContaining("country is empty");
    assertThatThrownBy(() -> LocationStore.of(recipes, "homes").set(-1, PLACES.get(0)))
        .hasMessageContaining("id must be from 0");
    assertThat(keys()).isEmpty();
  }

  @Test
  void theTableHasRoomFor65535Locations() {
    LocationStore store = LocationStore.of(recipes, "homes");
    store.set(1, PLACES.get(0));
    jedis.hset(
        redis.namespace() + ":location-codes:{homes}",
        IntStream.range(0, 2 * 65_533)
            .boxed()
            .collect(Collectors.toMap(i -> "filler" + i, i -> "")));
    store.set(2, PLACES.get(1));
    assertThatThrownBy(() -> store.set(3, PLACES.get(2)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("65535");
    assertThat(LocationStore.of(client(), "homes").get(2)).contains(PLACES.get(1));
  }

  @Test
  void codesAreForgottenOnceRedisHasLostThem() {
    LocationStore store = LocationStore.of(recipes, "homes");
    store.set(1, PLACES.get(0));
    assertThat(store.get(1)).contains(PLACES.get(0));
    keys().forEach(jedis::del);
    LocationStore.of(client(), "homes").set(1, PLACES.get(1));
    eventually().until(() -> store.get(1).equals(Optional.of(PLACES.get(1))));
  }

  @Test
  void aCodeThatAnOldSnapshotLacksIsNotWrittenAgain() {
    LocationStore store = LocationStore.of(recipes, "homes");
    String table = redis.namespace() + ":location-codes:{homes}";
    store.set(1, PLACES.get(0));
    Map<String, String> snapshot = jedis.hgetAll(table);
    store.set(2, PLACES.get(1));
    jedis.del(table);
    jedis.hset(table, snapshot);
    LocationStore.of(client(), "homes").set(2, PLACES.get(2));

    store.set(3, PLACES.get(1));

    assertThat(LocationStore.of(client(), "homes").get(3)).contains(PLACES.get(1));
    assertThat(store.get(2)).contains(PLACES.get(2));
  }
}
