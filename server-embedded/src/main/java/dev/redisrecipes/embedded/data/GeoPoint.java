package dev.redisrecipes.embedded.data;

import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;

/** A place, and its 52-bit geohash, which serves as its score in a sorted set. */
public record GeoPoint(double longitude, double latitude) {
  public static final int STEPS = 26;
  public static final double MAX_LATITUDE = 85.05112878;
  public static final double EARTH_RADIUS = 6372797.560856;

  public static GeoPoint parse(String longitude, String latitude) {
    GeoPoint point = new GeoPoint(Numbers.parseDouble(longitude), Numbers.parseDouble(latitude));
    if (Math.abs(point.longitude) > 180 || Math.abs(point.latitude) > MAX_LATITUDE) {
      throw new CommandError(
          "ERR invalid longitude,latitude pair "
              + Numbers.fixed(point.longitude, 6)
              + ","
              + Numbers.fixed(point.latitude, 6));
    }
    return point;
  }

  /** The centre of a score's cell. */
  public static GeoPoint of(double score) {
    return new GeoPoint(
        centre(gather((long) score >>> 1), 180), centre(gather((long) score), MAX_LATITUDE));
  }

  public static long interleave(long column, long row) {
    return (spread(column) << 1) | spread(row);
  }

  /**
   * The index of the cell that holds a coordinate, on a grid of 2^steps cells from -limit to limit.
   */
  public static long cell(double coordinate, double limit, int steps) {
    return (long) Math.floor((coordinate + limit) / (2 * limit) * (1L << steps));
  }

  public long score() {
    return interleave(cell(longitude, 180, STEPS), cell(latitude, MAX_LATITUDE, STEPS));
  }

  /**
   * The standard geohash, whose latitudes go to the poles. Its last letter is beyond our precision.
   */
  public String text() {
    long bits = interleave(cell(longitude, 180, STEPS), cell(latitude, 90, STEPS));
    StringBuilder text = new StringBuilder();
    for (int shift = 47; shift > 0; shift -= 5) {
      text.append("0123456789bcdefghjkmnpqrstuvwxyz".charAt((int) (bits >> shift) & 31));
    }
    return text.append('0').toString();
  }

  public double metersTo(GeoPoint other) {
    double from = Math.toRadians(latitude);
    double to = Math.toRadians(other.latitude);
    double across = Math.sin((Math.toRadians(other.longitude) - Math.toRadians(longitude)) / 2);
    if (across == 0) {
      return EARTH_RADIUS * Math.abs(to - from);
    }
    double along = Math.sin((to - from) / 2);
    return 2
        * EARTH_RADIUS
        * Math.asin(Math.sqrt(along * along + Math.cos(from) * Math.cos(to) * across * across));
  }

  private static double centre(long cell, double limit) {
    double low = -limit + Math.scalb((double) cell, -STEPS) * (2 * limit);
    double high = -limit + Math.scalb(cell + 1.0, -STEPS) * (2 * limit);
    return Math.max(-limit, Math.min(limit, (low + high) / 2));
  }

  private static long spread(long number) {
    long bits = 0;
    for (int i = 0; i < 32; i++) {
      bits |= ((number >> i) & 1) << (2 * i);
    }
    return bits;
  }

  private static long gather(long bits) {
    long number = 0;
    for (int i = 0; i < 32; i++) {
      number |= ((bits >> (2 * i)) & 1) << i;
    }
    return number;
  }
}
