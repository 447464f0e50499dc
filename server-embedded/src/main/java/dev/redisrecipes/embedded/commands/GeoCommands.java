package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.data.GeoPoint;
import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Places in a sorted set. */
final class GeoCommands {
  private GeoCommands() {}

  static void addTo(CommandTable table) {
    table.write("geoadd", -5, Keys.ONE, GeoCommands::add);
    table.read("geopos", -2, Keys.ONE, r -> each(r, GeoCommands::coordinates, Reply.NIL_ARRAY));
    table.read("geohash", -2, Keys.ONE, r -> each(r, GeoPoint::text, Reply.NIL));
    table.read("geodist", -4, Keys.ONE, GeoCommands::distance);
    Keys storing = Keys.ONE.andAfter("STORE", "STOREDIST");
    table.write("georadius", -6, storing, r -> new GeoSearch(r, null).aroundPoint(true));
    table.read("georadius_ro", -6, Keys.ONE, r -> new GeoSearch(r, null).aroundPoint(false));
    table.write("georadiusbymember", -5, storing, r -> new GeoSearch(r, null).aroundMember(true));
    table.read(
        "georadiusbymember_ro", -5, Keys.ONE, r -> new GeoSearch(r, null).aroundMember(false));
    table.read("geosearch", -7, Keys.ONE, r -> new GeoSearch(r, null).byOptions());
    table.write("geosearchstore", -8, Keys.TWO, r -> new GeoSearch(r, r.next()).byOptions());
  }

  static Object coordinates(GeoPoint point) {
    return Stream.of(point.longitude(), point.latitude())
        .map(
            degrees ->
                new Reply.Decimal(
                    new BigDecimal(degrees)
                        .setScale(17, RoundingMode.HALF_EVEN)
                        .stripTrailingZeros()
                        .toPlainString()))
        .toList();
  }

  static String distanceText(double distance) {
    return Numbers.fixed(distance, 4);
  }

  static double metersPerUnit(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "m" -> 1;
      case "km" -> 1000;
      case "ft" -> 0.3048;
      case "mi" -> 1609.34;
      default -> throw new CommandError("ERR unsupported unit provided. please use M, KM, FT, MI");
    };
  }

  private static Object add(Request request) {
    String key = request.next();
    Set<String> options = request.acceptAny(List.of("NX", "XX", "CH"));
    if (request.remaining() % 3 != 0
        || !request.hasMore()
        || (options.contains("NX") && options.contains("XX"))) {
      throw CommandError.syntax();
    }
    List<SortedSetValue.Item> items = new ArrayList<>();
    while (request.hasMore()) {
      long score = GeoPoint.parse(request.next(), request.next()).score();
      items.add(new SortedSetValue.Item(request.next(), (double) score));
    }
    return SortedSetCommands.add(request.db(), key, options, items);
  }

  private static Object each(Request request, Function<GeoPoint, Object> show, Object missing) {
    Dict<Double> scores = request.db().sortedSet(request.next()).scores();
    return request.rest().stream()
        .map(scores::get)
        .map(score -> score == null ? missing : show.apply(GeoPoint.of(score)))
        .toList();
  }

  private static Object distance(Request request) {
    List<String> words = request.take(3);
    double unit = request.remaining() == 1 ? metersPerUnit(request.next()) : 1;
    request.end();
    Dict<Double> scores = request.db().sortedSet(words.get(0)).scores();
    Double from = scores.get(words.get(1));
    Double to = scores.get(words.get(2));
    return from == null || to == null
        ? Reply.NIL
        : distanceText(GeoPoint.of(from).metersTo(GeoPoint.of(to)) / unit);
  }
}
