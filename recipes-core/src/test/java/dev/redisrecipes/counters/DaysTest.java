package dev.redisrecipes.counters;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Fixture;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** What needs the server's clock moved, and so the embedded server. */
class DaysTest extends Fixture {
  private static final ZoneId AUCKLAND = ZoneId.of("Pacific/Auckland");

  private EmbeddedRedis server;
  private Jedis stored;

  @BeforeEach
  void useEmbeddedAtNoon(EmbeddedRedis given) {
    server = given;
    stored = closeLater(new Jedis(server.uri()));
    recipes = client(server.uri());
    advance(ofSeconds(86_400 + 43_200 - Long.parseLong(stored.time().get(0)) % 86_400));
  }

  private void advance(Duration duration) {
    server.advanceClock(duration);
    recipes.recheck();
  }

  @Test
  void todayFollowsTheServersClockInTheStoredZone() {
    ActivityBitmap utc = ActivityBitmap.of(recipes, "utc");
    ActivityBitmap east = ActivityBitmap.builder(recipes, "east").zone(AUCKLAND).build();
    LocalDate day = utc.today();
    east.mark(1);
    utc.mark(1);
    advance(Duration.ofHours(13));
    east.mark(2);
    utc.mark(2);
    assertThat(east.count(day.plusDays(1))).isEqualTo(2);
    assertThat(utc.count(day.plusDays(1))).isEqualTo(1);
    assertThat(ActivityBitmap.builder(recipes, "utc").zone(ZoneId.of("Etc/UTC")).build().count(day))
        .isEqualTo(1);
    assertThatThrownBy(() -> ActivityBitmap.of(recipes, "east").count(day))
        .hasMessageContainingAll("zone=Pacific/Auckland", "zone=Z");
  }

  @Test
  void oldDaysGoOnlyWhereThereIsARetention() {
    Duration week = Duration.ofDays(7);
    ActivityBitmap activity = ActivityBitmap.builder(recipes, "a").retention(week).build();
    UniqueCounter exact = UniqueCounter.builder(recipes, "b").retention(week).build();
    UniqueCounter rough = UniqueCounter.builder(recipes, "c").retention(week).approximate().build();
    Leaderboard board = Leaderboard.builder(recipes, "d").retention(week).build();
    UniqueCounter forever = UniqueCounter.of(recipes, "forever");
    LocalDate day = activity.today();
    activity.mark(1);
    Stream.of(exact, rough, forever).forEach(counter -> counter.add("ada"));
    board.add("ada", 1);
    Supplier<List<Long>> counts =
        () ->
            List.of(activity.count(day), exact.count(day), rough.count(day), board.day(day).size());

    advance(week);
    recipes.backend().sweeper().sweepNow();
    assertThat(counts.get()).containsOnly(1L);

    advance(Duration.ofDays(1));
    assertThat(counts.get()).containsOnly(0L);
    assertThatThrownBy(() -> activity.mark(day, 2)).hasMessageContaining("past the retention");
    activity.mark(1);
    eventually().until(() -> stored.keys("*activity*" + day + "*").isEmpty());
    recipes.backend().sweeper().sweepNow();
    assertThat(stored.keys("*" + day + "*")).allMatch(key -> key.contains("forever"));
    assertThat(forever.count(day)).isEqualTo(1);
    assertThat(board.allTime().size()).isEqualTo(1);
  }
}
