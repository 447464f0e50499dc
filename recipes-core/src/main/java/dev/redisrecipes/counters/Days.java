package dev.redisrecipes.counters;

import static com.google.common.base.Preconditions.checkArgument;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.StoredSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The calendar of a structure: which day it is, which days have data, and their removal once they
 * are old.
 *
 * <p>A day may be many keys, so it has no TTL: eviction would take a part of it. A writer notes
 * each day before its first write, along with the retention, and removes old days then. The sweeper
 * does so for idle structures.
 */
final class Days {
  private static final Logger LOG = LoggerFactory.getLogger(Days.class);
  private static final Script NOTE = Script.load(Days.class, "note-day", Effect.CONFIRMED);
  private static final int LONGEST_RANGE = 3660;

  /** Deletes a day's data, for a structure of which only the name is known. */
  interface Remover {
    void remove(Recipes recipes, String name, LocalDate day);
  }

  private final Recipes recipes;
  private final Backend backend;
  private final String name;
  private final Key key;
  private final ZoneId zone;
  private final @Nullable Duration retention;
  private final StoredSettings settings;
  private final Remover remover;
  private final ServerTime time;
  private final Set<LocalDate> noted;

  Days(DailyBuilder<?> builder, String kind, Map<String, ?> otherSettings, Remover remover) {
    this.recipes = builder.recipes;
    this.backend = recipes.backend();
    this.name = builder.name;
    this.key = backend.key(kind + "-days", name);
    this.zone = builder.zone;
    this.retention = builder.retention;
    this.remover = remover;
    this.time = ServerTime.of(backend);
    this.noted =
        backend.shared(
            List.of(Days.class, key, Optional.ofNullable(retention)), ConcurrentHashMap::newKeySet);
    Map<String, Object> all = new HashMap<>(otherSettings);
    all.put("zone", zone);
    this.settings = StoredSettings.of(backend, backend.key(kind + "-settings", name), all);
    Recipes client = recipes;
    backend.sweeper().register(kind + "-days", found -> removeOld(client, found, remover));
  }

  LocalDate today() {
    return LocalDate.ofInstant(time.now(), zone);
  }

  void beforeRead() {
    settings.beforeRead();
  }

  void beforeWrite() {
    settings.beforeWrite();
  }

  void beforeWrite(LocalDate day) {
    checkArgument(isKept(day), "The day %s is past the retention of %s", day, name);
    settings.beforeWrite();
    if (!noted.contains(day)) {
      backend.run(
          NOTE.call(key)
              .arg(day.toString())
              .arg(name)
              .arg(zone.getId())
              .arg(retention == null ? "" : Long.toString(retention.toMillis())));
      if (noted.add(day) && retention != null) {
        backend.timers().after(Duration.ZERO, this::removeOldQuietly);
      }
    }
  }

  /** The days of a range, both ends included, that are not past the retention. */
  List<LocalDate> kept(LocalDate from, LocalDate to) {
    checkArgument(
        !requireNonNull(from, "The day is null").isAfter(requireNonNull(to, "The day is null")),
        "The range starts on %s, after its end on %s",
        from,
        to);
    Limits.between(ChronoUnit.DAYS.between(from, to) + 1, 1, LONGEST_RANGE, "count of days");
    settings.beforeRead();
    return from.datesUntil(to.plusDays(1)).filter(this::isKept).toList();
  }

  boolean isReadable(LocalDate day) {
    settings.beforeRead();
    return isKept(day);
  }

  /** Every day that may have data. */
  List<LocalDate> stored() {
    return daysOf(read(backend, key));
  }

  private boolean isKept(LocalDate day) {
    requireNonNull(day, "The day is null");
    return retention == null || !isOld(day, zone, retention, time.now());
  }

  private void removeOldQuietly() {
    try {
      removeOld(recipes, key, remover);
    } catch (RecipesException | IllegalStateException e) {
      LOG.debug("Left the old days of {} to the sweeper", key, e);
    }
  }

  /**
   * A day stays noted until its data has gone, so that another instance finishes what a crash
   * leaves.
   */
  private static void removeOld(Recipes recipes, Key key, Remover remover) {
    Backend backend = recipes.backend();
    Map<String, String> fields = read(backend, key);
    String retention = fields.getOrDefault("#retention", "");
    if (retention.isEmpty()) {
      return;
    }
    ZoneId zone = ZoneId.of(requireNonNull(fields.get("#zone")));
    // A write that was let through just before the day became old has time to arrive.
    Instant settled = ServerTime.of(backend).now().minus(Duration.ofMinutes(1));
    for (LocalDate day : daysOf(fields)) {
      if (isOld(day, zone, ofMillis(Long.parseLong(retention)), settled)) {
        remover.remove(recipes, requireNonNull(fields.get("#name")), day);
        backend.run(Call.command(Effect.REPEATABLE, "HDEL").key(key).arg(day.toString()));
      }
    }
  }

  private static boolean isOld(LocalDate day, ZoneId zone, Duration retention, Instant now) {
    return day.isBefore(LocalDate.ofInstant(now.minus(retention), zone));
  }

  private static Map<String, String> read(Backend backend, Key key) {
    return Lists.partition(
            backend.run(Call.command(Effect.FRESH_READ, "HGETALL").key(key)).flatItems(), 2)
        .stream()
        .collect(Collectors.toMap(pair -> pair.get(0).asText(), pair -> pair.get(1).asText()));
  }

  private static List<LocalDate> daysOf(Map<String, String> fields) {
    return fields.keySet().stream()
        .filter(field -> !field.startsWith("#"))
        .map(LocalDate::parse)
        .toList();
  }
}
