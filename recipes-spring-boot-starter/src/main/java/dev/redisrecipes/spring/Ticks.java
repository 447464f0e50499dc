package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.util.StringUtils;

/** Tells which tick a timer has fired for, so that instances agree though their timers do not. */
final class Ticks {
  private final UnaryOperator<Instant> next;
  private Instant last;

  private Ticks(UnaryOperator<Instant> next, Instant last) {
    this.next = next;
    this.last = last;
  }

  /** Nothing for a schedule that is switched off. */
  static Optional<Ticks> of(Scheduled scheduled, UnaryOperator<String> placeholders, Instant now) {
    String cron = placeholders.apply(scheduled.cron());
    if (cron.equals(Scheduled.CRON_DISABLED)) {
      return Optional.empty();
    }
    if (!cron.isEmpty()) {
      String zone = placeholders.apply(scheduled.zone());
      return Optional.of(
          ofCron(
              cron,
              zone.isBlank()
                  ? ZoneId.systemDefault()
                  : StringUtils.parseTimeZoneString(zone).toZoneId(),
              now));
    }
    ChronoUnit unit = scheduled.timeUnit().toChronoUnit();
    String text =
        placeholders.apply(
            scheduled.fixedRateString().isEmpty()
                ? scheduled.fixedDelayString()
                : scheduled.fixedRateString());
    return Optional.of(
        ofPeriod(
            text.isEmpty()
                ? Duration.of(Math.max(scheduled.fixedRate(), scheduled.fixedDelay()), unit)
                : DurationFormatterUtils.detectAndParse(
                    text, DurationFormat.Unit.fromChronoUnit(unit)),
            now));
  }

  static Ticks ofCron(String expression, ZoneId zone, Instant now) {
    CronExpression cron = CronExpression.parse(expression);
    return new Ticks(
        after ->
            Optional.ofNullable(cron.next(after.atZone(zone)))
                .map(ZonedDateTime::toInstant)
                .orElse(Instant.MAX),
        now);
  }

  static Ticks ofPeriod(Duration period, Instant now) {
    long millis = period.toMillis();
    checkArgument(
        millis > 0, "@OncePerTick needs a cron, or a fixedRate or fixedDelay of 1 ms or more");
    return new Ticks(
        after -> after.plusMillis(millis),
        Instant.ofEpochMilli((now.toEpochMilli() / millis - 1) * millis));
  }

  /**
   * The latest tick that is due, or the coming one for a timer that is early. There is none for a
   * timer that fires again, as it does to catch up, while the last tick is still the nearer.
   */
  synchronized Optional<Instant> firedAt(Instant now) {
    Instant tick = next.apply(last);
    if (Duration.between(last, now).compareTo(Duration.between(now, tick)) < 0) {
      return Optional.empty();
    }
    for (Instant later = next.apply(tick); !later.isAfter(now); later = next.apply(later)) {
      tick = later;
    }
    last = tick;
    return Optional.of(tick);
  }
}
