package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.redisrecipes.spi.Limits;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Cron in a time zone. {@link WallClockCron} matches wall-clock times, and this class maps them
 * across changes of offset.
 */
final class CronSchedule extends Schedule {
  private static final LocalDateTime ANY_MIDNIGHT = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final String expression;
  private final ZoneId zone;
  private final WallClockCron times;
  private final boolean ticksEveryHour;

  CronSchedule(String given, ZoneId zone) {
    List<String> fields =
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToList(Limits.name(given, "cron expression").toUpperCase(Locale.ROOT));
    checkArgument(
        fields.size() == 5 || fields.size() == 6,
        "The cron expression '%s' has %s fields, but Unix cron has 5 and Spring's 6",
        given,
        fields.size());
    this.expression = String.join(" ", fields);
    this.zone = requireNonNull(zone, "The time zone is null");
    try {
      times = new WallClockCron(fields);
      LocalDateTime midnight = times.next(ANY_MIDNIGHT).truncatedTo(ChronoUnit.DAYS);
      ticksEveryHour =
          IntStream.range(0, 24)
              .mapToObj(midnight::plusHours)
              .allMatch(hour -> times.next(hour.minusSeconds(1)).isBefore(hour.plusHours(1)));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "The cron expression '" + given + "' is wrong: " + e.getMessage(), e);
    }
  }

  @Override
  public Instant next(Instant after) {
    ZoneRules rules = zone.getRules();
    ZoneOffset offset = rules.getOffset(after);
    ZoneOffsetTransition change = rules.nextTransition(after);
    LocalDateTime from = LocalDateTime.ofInstant(after, offset).truncatedTo(ChronoUnit.SECONDS);
    while (true) {
      LocalDateTime wall = times.next(from);
      if (change == null || wall.isBefore(change.getDateTimeBefore())) {
        boolean isSecondPass = !rules.getValidOffsets(wall).get(0).equals(offset);
        if (ticksEveryHour || !isSecondPass) {
          return wall.toInstant(offset);
        }
        from = wall;
      } else if (!ticksEveryHour && wall.isBefore(change.getDateTimeAfter())) {
        return change.getInstant();
      } else {
        from = change.getDateTimeAfter().minusSeconds(1);
        offset = change.getOffsetAfter();
        change = rules.nextTransition(change.getInstant());
      }
    }
  }

  @Override
  public String toString() {
    return "cron " + zone.getId() + " " + expression;
  }
}
