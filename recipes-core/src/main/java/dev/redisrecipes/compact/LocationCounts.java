package dev.redisrecipes.compact;

import java.util.Map;
import java.util.TreeMap;

/** How many users are at each location. One that nobody has is left out. */
public record LocationCounts(Map<Location, Long> byLocation) {
  public LocationCounts {
    byLocation = Map.copyOf(byLocation);
  }

  /** In the order of the names. */
  public Map<String, Long> byCountry() {
    Map<String, Long> counts = new TreeMap<>();
    byLocation.forEach((location, count) -> counts.merge(location.country(), count, Long::sum));
    return counts;
  }

  /** One country's regions, in the order of the names. */
  public Map<String, Long> byRegion(String country) {
    String wanted = Location.of(country).country();
    Map<String, Long> counts = new TreeMap<>();
    byLocation.forEach(
        (location, count) -> {
          if (location.country().equals(wanted)) {
            counts.put(location.region(), count);
          }
        });
    return counts;
  }

  public long total() {
    return byLocation.values().stream().mapToLong(Long::longValue).sum();
  }
}
