package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.GeoPoint;
import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.data.SortedSetValue.Item;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One search for places in a circle or a box. It reads only the few grid cells that cover the
 * shape.
 */
final class GeoSearch {
  private record Hit(Item item, double meters) {}

  private final Request request;
  private final SortedSetValue places;
  private final Set<String> options = new HashSet<>();
  private @Nullable String target;
  private GeoPoint centre = new GeoPoint(0, 0);
  private double unit = 1;
  private double halfWidth;
  private double halfHeight;
  private int direction;
  private long count;
  private boolean storesDistances;

  GeoSearch(Request request, @Nullable String target) {
    this.request = request;
    this.target = target;
    this.places = request.db().sortedSet(request.next());
  }

  Object aroundPoint(boolean mayStore) {
    centre = GeoPoint.parse(request.next(), request.next());
    readRadius();
    return readOptionsAndRun(false, mayStore);
  }

  Object aroundMember(boolean mayStore) {
    readMember();
    if (places.size() == 0) {
      request.take(2);
    } else {
      readRadius();
    }
    return readOptionsAndRun(false, mayStore);
  }

  Object byOptions() {
    return readOptionsAndRun(true, false);
  }

  private void readMember() {
    Double score = places.scores().get(request.next());
    if (score == null && places.size() > 0) {
      throw new CommandError("ERR could not decode requested zset member");
    }
    centre = score == null ? centre : GeoPoint.of(score);
  }

  private void readRadius() {
    double radius = Numbers.parseDouble(request.next(), "ERR need numeric radius");
    if (radius < 0) {
      throw new CommandError("ERR radius cannot be negative");
    }
    setSize(radius, radius);
  }

  private void readBox() {
    double width = Numbers.parseDouble(request.next(), "ERR need numeric width");
    double height = Numbers.parseDouble(request.next(), "ERR need numeric height");
    if (width < 0 || height < 0) {
      throw new CommandError("ERR height or width cannot be negative");
    }
    setSize(width / 2, height / 2);
  }

  private void setSize(double across, double along) {
    unit = GeoCommands.metersPerUnit(request.next());
    halfWidth = across * unit;
    halfHeight = along * unit;
  }

  private Object readOptionsAndRun(boolean takesShape, boolean mayStore) {
    while (request.hasMore()) {
      String option = request.option();
      if (option.equals("ASC") || option.equals("DESC")) {
        direction = option.equals("ASC") ? 1 : -1;
      } else if (option.equals("COUNT")) {
        count = request.nextLong();
        if (count <= 0) {
          throw new CommandError("ERR COUNT must be > 0");
        }
      } else if (option.matches("STORE(DIST)?")
          && (mayStore || (takesShape && target != null && option.equals("STOREDIST")))) {
        target = mayStore ? request.next() : target;
        storesDistances = option.equals("STOREDIST");
      } else if (!option.matches("WITH(DIST|HASH|COORD)|ANY")
          && !(takesShape && readShape(option))) {
        throw CommandError.syntax();
      }
      options.add(option);
    }
    checkOptions(takesShape);
    return reply(search());
  }

  private boolean readShape(String option) {
    if (option.equals("FROMMEMBER") && !options.contains("FROMLONLAT")) {
      readMember();
    } else if (option.equals("FROMLONLAT") && !options.contains("FROMMEMBER")) {
      centre = GeoPoint.parse(request.next(), request.next());
    } else if (option.equals("BYRADIUS")
        && request.remaining() >= 2
        && !options.contains("BYBOX")) {
      readRadius();
    } else if (option.equals("BYBOX")
        && request.remaining() >= 3
        && !options.contains("BYRADIUS")) {
      readBox();
    } else {
      return false;
    }
    return true;
  }

  private void checkOptions(boolean takesShape) {
    if (target != null && has("WITH")) {
      throw new CommandError(
          "ERR "
              + (takesShape ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS")
              + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
    }
    if (takesShape && !has("FROM")) {
      throw new CommandError(
          "ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for "
              + request.nameAsSent());
    }
    if (takesShape && !has("BY")) {
      throw new CommandError(
          "ERR exactly one of BYRADIUS and BYBOX can be specified for " + request.nameAsSent());
    }
    if (has("ANY") && count == 0) {
      throw new CommandError("ERR the ANY argument requires COUNT argument");
    }
  }

  private boolean has(String prefix) {
    return options.stream().anyMatch(option -> option.startsWith(prefix));
  }

  private List<Hit> search() {
    long most = count == 0 ? Long.MAX_VALUE : count;
    int order = direction == 0 && count > 0 && !has("ANY") ? 1 : direction;
    Stream<Hit> hits =
        candidates()
            .filter(item -> contains(GeoPoint.of(item.score())))
            .map(item -> new Hit(item, centre.metersTo(GeoPoint.of(item.score()))))
            .limit(has("ANY") ? most : Long.MAX_VALUE);
    return (order == 0
            ? hits
            : hits.sorted(Comparator.comparingDouble(hit -> order * hit.meters())))
        .limit(most)
        .toList();
  }

  private boolean contains(GeoPoint point) {
    if (!options.contains("BYBOX")) {
      return centre.metersTo(point) <= halfWidth;
    }
    GeoPoint corner = new GeoPoint(centre.longitude(), point.latitude());
    return corner.metersTo(centre) <= halfHeight && corner.metersTo(point) <= halfWidth;
  }

  private Stream<Item> candidates() {
    double latitudes = Math.toDegrees(halfHeight / GeoPoint.EARTH_RADIUS) + 1e-5;
    // Twice the arc along the shortest parallel is more than any way across.
    double longitudes =
        2
                * Math.toDegrees(halfWidth / GeoPoint.EARTH_RADIUS)
                / Math.cos(Math.toRadians(Math.min(89, Math.abs(centre.latitude()) + latitudes)))
            + 1e-5;
    int steps =
        Math.min(
            GeoPoint.STEPS,
            Math.getExponent(Math.min(GeoPoint.MAX_LATITUDE / latitudes, 180 / longitudes)));
    if (steps < 2) {
      return places.range(0, places.size()).stream();
    }
    int shift = 2 * (GeoPoint.STEPS - steps);
    SortedSet<Long> cells = new TreeSet<>();
    for (long row =
            Math.max(0, GeoPoint.cell(centre.latitude() - latitudes, GeoPoint.MAX_LATITUDE, steps));
        row <= GeoPoint.cell(centre.latitude() + latitudes, GeoPoint.MAX_LATITUDE, steps);
        row++) {
      for (long column = GeoPoint.cell(centre.longitude() - longitudes, 180, steps);
          column <= GeoPoint.cell(centre.longitude() + longitudes, 180, steps);
          column++) {
        cells.add(GeoPoint.interleave(Math.floorMod(column, 1L << steps), row));
      }
    }
    return cells.stream()
        .flatMap(cell -> places.range(rankOf(cell << shift), rankOf((cell + 1) << shift)).stream());
  }

  private int rankOf(long score) {
    return places.countLeading(item -> item.score() < (double) score);
  }

  private Object reply(List<Hit> hits) {
    if (target == null) {
      return hits.stream().map(this::describe).toList();
    }
    SortedSetValue result = new SortedSetValue();
    hits.forEach(
        hit ->
            result.put(
                hit.item().member(), storesDistances ? hit.meters() / unit : hit.item().score()));
    request
        .db()
        .replace(
            target,
            result,
            request.name().equals("geosearchstore") ? request.name() : "georadiusstore");
    return hits.size();
  }

  private Object describe(Hit hit) {
    List<Object> fields = new ArrayList<>(List.of(hit.item().member()));
    if (options.contains("WITHDIST")) {
      fields.add(GeoCommands.distanceText(hit.meters() / unit));
    }
    if (options.contains("WITHHASH")) {
      fields.add((long) hit.item().score());
    }
    if (options.contains("WITHCOORD")) {
      fields.add(GeoCommands.coordinates(GeoPoint.of(hit.item().score())));
    }
    return fields.size() == 1 ? fields.get(0) : fields;
  }
}
