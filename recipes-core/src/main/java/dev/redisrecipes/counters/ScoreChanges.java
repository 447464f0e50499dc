package dev.redisrecipes.counters;

import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Merger;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes of one leaderboard into a script call, and its reply into the new all-time scores.
 */
final class ScoreChanges implements Merger.Plan<ScoreChanges.Change, OptionalLong> {
  static final int MOST_A_CALL = 200;

  private static final Script SCORE = Script.load(ScoreChanges.class, "score", Effect.WRITE);

  /**
   * The kind is {@code add}, {@code set} or {@code best}. A board that keeps no days has no day.
   */
  record Change(String kind, @Nullable LocalDate day, String member, long points) {}

  private final Key allTime;
  private final int sign;

  ScoreChanges(Key allTime, int sign) {
    this.allTime = allTime;
    this.sign = sign;
  }

  @Override
  public Call merge(List<Change> changes) {
    List<LocalDate> days = new ArrayList<>();
    Call call = SCORE.call(allTime);
    for (Change change : changes) {
      if (change.day() != null && !days.contains(change.day())) {
        days.add(change.day());
        call.key(allTime.part(change.day().toString()));
      }
    }
    call.arg(sign);
    for (Change change : changes) {
      call.arg(change.kind())
          .arg(change.day() == null ? 0 : days.indexOf(change.day()) + 2)
          .arg(change.member())
          .arg(change.points());
    }
    return call;
  }

  /** Empty where a score would have left its range. */
  @Override
  public List<OptionalLong> split(List<Change> changes, Reply reply) {
    return reply.items().stream()
        .map(score -> score.isArray() ? OptionalLong.empty() : OptionalLong.of(score.asLong()))
        .toList();
  }
}
