package dev.redisrecipes.examples.demo;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.counters.ActivityBitmap;
import dev.redisrecipes.counters.Leaderboard;
import dev.redisrecipes.counters.Standing;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A day of a game, in the core's counters and compact stores. */
final class CountingScene implements Scene {
  private static final int PLAYERS = 20_000;
  private static final List<Location> PLACES =
      List.of(
          Location.of("FR"), Location.of("JP"), Location.of("US", "CA"), Location.of("US", "NY"));

  @Override
  public String title() {
    return "Counting players, in two bytes for a home and one bit for a visit";
  }

  @Override
  public void play(Stage stage) {
    try (Recipes recipes = stage.connect()) {
      List<Long> players = LongStream.range(0, PLAYERS).boxed().toList();
      LocationStore homes = LocationStore.of(recipes, "players");
      homes.setAll(
          players.stream()
              .collect(Collectors.toMap(id -> id, id -> PLACES.get((int) (id % PLACES.size())))));
      stage.say("players", "live in " + new TreeMap<>(homes.count().byCountry()));

      ActivityBitmap activity = ActivityBitmap.of(recipes, "game");
      LocalDate today = activity.today();
      activity.markAll(today.minusDays(1), players);
      activity.markAll(today, players.stream().filter(id -> id % 5 < 2).toList());
      ActivityBitmap.Retention retention = activity.retention(today.minusDays(1), today);
      stage.say(
          "players", retention.returned() + " of yesterday's " + retention.cohort() + " came back");

      Leaderboard board = Leaderboard.of(recipes, "game");
      board.addAll(Map.of("ada", 40L, "bob", 55L));
      board.add("ada", 30);
      for (Standing standing : board.allTime().top(2)) {
        stage.say(
            standing.member(),
            "has rank " + standing.rank() + ", with " + standing.score() + " points");
      }
    }
  }
}
