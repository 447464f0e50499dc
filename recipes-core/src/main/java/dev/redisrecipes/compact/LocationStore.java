package dev.redisrecipes.compact;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A country and region for each user id, in two bytes where ids are close together, and tens where
 * they are far apart.
 *
 * <ul>
 *   <li><b>Any names.</b> Each location gets its code at first use, in a table in Redis. A store
 *       has up to 65,535.
 *   <li><b>Atomic.</b> A write of one id is one script. Bulk forms and {@link #clear} are atomic
 *       for each id only, and a count is no snapshot: it has each id that stays exactly once.
 *   <li><b>Failures.</b> A new code is confirmed by a replica before it is used. Any other write is
 *       sent once, so a lost reply ends in {@link OutcomeUnknownException}.
 *   <li><b>Slots.</b> Ids spread over 16 slots. No key has a TTL.
 * </ul>
 */
public final class LocationStore {
  private record Shared(PackedArray cells, LocationCodes codes) {}

  private static final class Tally implements PackedArray.Visitor {
    long[] byCode = {};

    @Override
    public void visit(long id, int code) {
      if (code >= byCode.length) {
        byCode = Arrays.copyOf(byCode, 2 * code);
      }
      byCode[code]++;
    }
  }

  private final Shared shared;

  private LocationStore(Backend backend, String name) {
    Key table = backend.key("location-codes", name);
    this.shared =
        backend.shared(
            List.of(LocationStore.class, table),
            () ->
                new Shared(
                    PackedArray.ofShorts(
                        backend,
                        partition -> backend.key("locations", name, Integer.toString(partition))),
                    new LocationCodes(backend, table)));
  }

  /** The store of this name. It has no settings. */
  public static LocationStore of(Recipes recipes, String name) {
    return new LocationStore(recipes.backend(), name);
  }

  /** An id is any {@code long} from 0 up. */
  public void set(long id, Location location) {
    setAll(Collections.singletonMap(id, location));
  }

  public void setAll(Map<Long, Location> locations) {
    List<Long> ids = new ArrayList<>(locations.size());
    List<Location> places = new ArrayList<>(locations.size());
    locations.forEach(
        (id, location) -> {
          ids.add(id);
          places.add(requireNonNull(location, "The location is null"));
        });
    long[] indexes = PackedArray.indexes(ids);
    Map<Location, Integer> codes = shared.codes().codesOf(places);
    shared.cells().set(indexes, position -> requireNonNull(codes.get(places.get(position))));
  }

  public Optional<Location> get(long id) {
    int code = shared.cells().get(id);
    return code == 0
        ? Optional.empty()
        : Optional.ofNullable(shared.codes().locationsOf(List.of(code)).get(code));
  }

  /** The ids that have a location, in their order here. */
  public Map<Long, Location> getAll(Collection<Long> ids) {
    long[] indexes = PackedArray.indexes(ids);
    int[] codes = shared.cells().get(indexes);
    Map<Integer, Location> locations =
        shared.codes().locationsOf(Arrays.stream(codes).filter(code -> code != 0).boxed().toList());
    Map<Long, Location> found = new LinkedHashMap<>();
    for (int i = 0; i < codes.length; i++) {
      if (codes[i] != 0) {
        found.put(indexes[i], requireNonNull(locations.get(codes[i])));
      }
    }
    return found;
  }

  /** Returns whether the id had a location. */
  @CanIgnoreReturnValue
  public boolean remove(long id) {
    return removeAll(List.of(id)) > 0;
  }

  /** Returns how many ids had a location. */
  @CanIgnoreReturnValue
  public long removeAll(Collection<Long> ids) {
    return shared.cells().remove(PackedArray.indexes(ids));
  }

  /** How many ids have a location. */
  public long size() {
    return shared.cells().size();
  }

  /** Counts everyone. It fetches the store in chunks, and counts here. */
  public LocationCounts count() {
    Tally tally = new Tally();
    shared.cells().forEach(tally);
    long[] byCode = tally.byCode;
    Map<Location, Long> counts = new HashMap<>();
    shared
        .codes()
        .locationsOf(
            IntStream.range(0, byCode.length).filter(code -> byCode[code] > 0).boxed().toList())
        .forEach((code, location) -> counts.put(location, byCode[code]));
    return new LocationCounts(counts);
  }

  /** Counts these ids, each once. */
  public LocationCounts count(Collection<Long> ids) {
    return new LocationCounts(
        getAll(ids).values().stream()
            .collect(Collectors.groupingBy(location -> location, Collectors.counting())));
  }

  /**
   * Removes every id in chunks, and keeps the codes. What is set meanwhile may stay, and if it
   * fails, the rest stays.
   */
  public void clear() {
    shared.cells().clear();
  }
}
