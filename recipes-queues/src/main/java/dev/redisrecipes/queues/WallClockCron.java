package dev.redisrecipes.queues;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.Splitter;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The wall-clock times of a cron expression, with cron-utils put right where it is unlike Unix or
 * Spring.
 */
final class WallClockCron {
  private static final CronParser UNIX =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final CronParser SPRING =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.SPRING53));
  private static final int UNIX_WEEKDAY = 4;
  private static final int SPRING_DAY = 3;
  private static final int SPRING_WEEKDAY = 5;
  private static final int MOST_MONTHS_BETWEEN_LEAP_DAYS = 8 * 12;

  private final List<ExecutionTime> alternatives = new ArrayList<>();

  /** Takes five or six fields in upper case. */
  WallClockCron(List<String> given) {
    List<String> fields = new ArrayList<>(given);
    if (fields.size() == 5) {
      // The library takes SUN for 7, where no range can begin.
      fields.set(UNIX_WEEKDAY, fields.get(UNIX_WEEKDAY).replaceAll("SUN-(?!SUN)", "0-"));
      alternatives.add(parse(UNIX, fields));
      return;
    }
    // Spring counts steps from Monday.
    fields.set(SPRING_WEEKDAY, fields.get(SPRING_WEEKDAY).replace("*/", "1-7/"));
    // The library overlooks an L in a list of days.
    String days = fields.get(SPRING_DAY);
    for (String day :
        days.matches(".*[LW].*") ? Splitter.on(',').splitToList(days) : List.of(days)) {
      fields.set(SPRING_DAY, day);
      alternatives.add(parse(SPRING, fields));
    }
  }

  LocalDateTime next(LocalDateTime after) {
    return alternatives.stream()
        .flatMap(times -> next(times, after).stream())
        .min(Comparator.naturalOrder())
        .orElseThrow(() -> new IllegalArgumentException("it names no date that exists"));
  }

  private static Optional<LocalDateTime> next(ExecutionTime times, LocalDateTime after) {
    LocalDateTime from = after;
    for (int months = 1; months <= MOST_MONTHS_BETWEEN_LEAP_DAYS; months++) {
      try {
        return times.nextExecution(from.atZone(ZoneOffset.UTC)).map(ZonedDateTime::toLocalDateTime);
      } catch (DateTimeException monthIsTooShort) {
        // The library stumbles over a month that lacks the day of a 31W, so go on from the next.
        from = YearMonth.from(after).plusMonths(months).atDay(1).atStartOfDay();
      }
    }
    return Optional.empty();
  }

  private static ExecutionTime parse(CronParser parser, List<String> fields) {
    return ExecutionTime.forCron(parser.parse(String.join(" ", fields)).validate());
  }
}
