package dev.redisrecipes.compact;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.redisrecipes.spi.Limits;
import java.text.Normalizer;

/**
 * A country and a region of it, under any names. Both lose the spaces around them and take
 * Unicode's composed form, and are otherwise exact. The region is empty where only the country is
 * known.
 */
public record Location(String country, String region) {
  public Location {
    country = Limits.name(clean(country, "country"), "country");
    region = clean(region, "region");
    if (!region.isEmpty()) {
      Limits.name(region, "region");
    }
  }

  public static Location of(String country, String region) {
    return new Location(country, region);
  }

  /** A country with no region. */
  public static Location of(String country) {
    return new Location(country, "");
  }

  private static String clean(String name, String what) {
    requireNonNull(name, () -> "The " + what + " is null");
    return Normalizer.normalize(CharMatcher.whitespace().trimFrom(name), Normalizer.Form.NFC);
  }
}
