package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a recurring job is added: at an interval, or by cron in a time zone. */
public abstract sealed class Schedule permits Schedule.Interval, CronSchedule {
  Schedule() {}

  /** Ticks at this interval, of 10 ms or more, counted from when the schedule is first declared. */
  public static Schedule every(Duration interval) {
    return new Interval(
        Limits.between(interval, Duration.ofMillis(10), Duration.ofDays(3653), "interval"));
  }

  /**
   * Ticks by cron. Five fields are Unix cron, and six are Spring's, which begin with seconds.
   *
   * <p>Where daylight saving skips a tick's time, it comes at the end of the gap, and where a time
   * comes twice, it ticks at the first. A schedule for every hour of the day just keeps its pace.
   *
   * @throws IllegalArgumentException if the expression is wrong, or names no date that exists
   */
  public static Schedule cron(String expression, ZoneId zone) {
    return new CronSchedule(expression, zone);
  }

  /** The first tick after this time. For an interval, that of a schedule declared then. */
  public abstract Instant next(Instant after);

  /** The tick after a due one, with all that have passed since left out. */
  Instant following(Instant tick, Instant now) {
    return next(now);
  }

  /** The rule as it is stored: {@code every PT5M} or {@code cron Europe/Paris 0 3 * * *}. */
  @Override
  public abstract String toString();

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Schedule that && toString().equals(that.toString());
  }

  @Override
  public final int hashCode() {
    return toString().hashCode();
  }

  static Schedule parse(String rule) {
    List<String> words = Splitter.on(' ').limit(3).splitToList(rule);
    checkArgument(
        words.size() == (words.get(0).equals("cron") ? 3 : 2),
        "The rule '%s' is of an unknown kind",
        rule);
    return words.size() == 3
        ? cron(words.get(2), ZoneId.of(words.get(1)))
        : every(Duration.parse(words.get(1)));
  }

  static final class Interval extends Schedule {
    private final Duration interval;

    private Interval(Duration interval) {
      this.interval = interval;
    }

    @Override
    public Instant next(Instant after) {
      return after.plus(interval);
    }

    @Override
    Instant following(Instant tick, Instant now) {
      return tick.plus(interval.multipliedBy(Duration.between(tick, now).dividedBy(interval) + 1));
    }

    @Override
    public String toString() {
      return "every " + interval;
    }
  }
}
