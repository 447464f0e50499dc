package dev.redisrecipes.queues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *         | Europe/Paris     | 2027-03-27T12:00:00Z     | 2027-03-28T01:00:00Z 2027-03-29T00:30:00Z
          30 2 * * *         | Europe/Paris     | 2027-10-30T12:00:00Z     | 2027-10-31T00:30:00Z 2027-11-01T01:30:00Z
          30 2 * * *         | Europe/Paris     | 2027-10-31T01:10:00Z     | 2027-11-01T01:30:00Z
          0 2,3 * * *        | Europe/Paris     | 2027-03-27T12:00:00Z     | 2027-03-28T01:00:00Z 2027-03-29T00:00:00Z
          30 * * * *         | Europe/Paris     | 2027-10-31T00:00:00Z     | 2027-10-31T00:30:00Z 2027-10-31T01:30:00Z 2027-10-31T02:30:00Z
          30 * * * *         | Europe/Paris     | 2027-03-28T00:00:00Z     | 2027-03-28T00:30:00Z 2027-03-28T01:30:00Z
          0 0 * * *          | America/Santiago | 2027-09-04T12:00:00Z     | 2027-09-05T04:00:00Z 2027-09-06T03:00:00Z
          0 12 29 2 *        | America/New_York | 2027-01-01T00:00:00Z     | 2028-02-29T17:00:00Z 2032-02-29T17:00:00Z
          0 0 13 * fri       | UTC              | 2027-01-02T00:00:00Z     | 2027-01-08T00:00:00Z 2027-01-13T00:00:00Z
          0 0 0 13 * FRI     | UTC              | 2027-01-02T00:00:00Z     | 2027-08-13T00:00:00Z
          0  0 * * 0         | UTC              | 2027-01-02T00:00:00Z     | 2027-01-03T00:00:00Z 2027-01-10T00:00:00Z
          0 0 * * 7          | UTC              | 2027-01-02T00:00:00Z     | 2027-01-03T00:00:00Z 2027-01-10T00:00:00Z
          0 0 * * 5-7        | UTC              | 2027-01-02T00:00:00Z     | 2027-01-03T00:00:00Z 2027-01-08T00:00:00Z
          0 0 0 * * 0        | UTC              | 2027-01-02T00:00:00Z     | 2027-01-03T00:00:00Z 2027-01-10T00:00:00Z
          0 0 9 * * 1-5      | UTC              | 2027-01-02T00:00:00Z     | 2027-01-04T09:00:00Z
          0 0 0 ? * SAT,SUN  | UTC              | 2027-01-02T00:00:00Z     | 2027-01-03T00:00:00Z 2027-01-09T00:00:00Z
          0 0 0 L * *        | UTC              | 2027-01-31T00:00:00Z     | 2027-02-28T00:00:00Z
          0 0 0 ? * MON#2    | UTC              | 2027-01-02T00:00:00Z     | 2027-01-11T00:00:00Z
          0 9 * * SUN-THU    | UTC              | 2027-01-07T00:00:00Z     | 2027-01-07T09:00:00Z 2027-01-10T09:00:00Z
          0 0 0 * * */2      | UTC              | 2027-01-02T00:00:00Z     | 2027-01-03T00:00:00Z 2027-01-04T00:00:00Z 2027-01-06T00:00:00Z
          0 0 0 15,L * *     | UTC              | 2027-01-02T00:00:00Z     | 2027-01-15T00:00:00Z 2027-01-31T00:00:00Z 2027-02-15T00:00:00Z
          0 0 0 31W * *      | UTC              | 2027-03-01T00:00:00Z     | 2027-03-31T00:00:00Z 2027-05-31T00:00:00Z 2027-07-30T00:00:00Z
          0 0 0 30W * *      | UTC              | 2027-01-02T00:00:00Z     | 2027-01-29T00:00:00Z 2027-03-30T00:00:00Z
          */20 * * * * *     | +05:30           | 2027-01-02T00:00:39.999Z | 2027-01-02T00:00:40Z 2027-01-02T00:01:00Z
          """)
  void cronTicks(String expression, String zone, Instant from, String expected) {
    Schedule schedule = Schedule.parse(Schedule.cron(expression, ZoneId.of(zone)).toString());
    List<String> ticks = Splitter.on(' ').splitToList(expected);
    assertThat(
            Stream.iterate(from, schedule::next).skip(1).limit(ticks.size()).map(Instant::toString))
        .isEqualTo(ticks);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/London", "America/Havana", "Australia/Lord_Howe"})
  void aDailyScheduleTicksOnceOnEachDayOfAYear(String name) {
    ZoneId zone = ZoneId.of(name);
    for (String time : List.of("0 0", "30 0", "0 1", "45 1", "15 2")) {
      Schedule schedule = Schedule.cron(time + " * * *", zone);
      LocalDate first = LocalDate.of(2027, 1, 1);
      assertThat(
              Stream.iterate(first.atStartOfDay(zone).toInstant().minusSeconds(1), schedule::next)
                  .skip(1)
                  .limit(365)
                  .map(tick -> LocalDate.ofInstant(tick, zone)))
          .isEqualTo(first.datesUntil(first.plusYears(1)).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"* * * *", "61 * * * *", "0 0 30 2 *", "a b c d e", "0 0 0 1 1 * 2030"})
  void aWrongExpressionIsNamed(String expression) {
    assertThatThrownBy(() -> Schedule.cron(expression, ZoneOffset.UTC))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(expression);
  }
}
