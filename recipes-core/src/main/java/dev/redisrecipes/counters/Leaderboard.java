package dev.redisrecipes.counters;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.counters.ScoreChanges.Change;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Merger;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Members ranked by a whole-number score: of all time, for each day, and over the last days.
 *
 * <ul>
 *   <li><b>Ties.</b> Equal scores go by the members' UTF-8 bytes, {@code Zoe} before {@code ada}
 *       before {@code bob}, in every ranking and at every read.
 *   <li><b>Exact.</b> Scores stay within ±{@value #LARGEST_SCORE}, where a sorted set holds them
 *       exactly. A change that would leave that range is refused.
 *   <li><b>Atomic.</b> A change goes to the all-time ranking and the day's in one script. It is
 *       sent once, so a lost reply ends in {@link OutcomeUnknownException}.
 *   <li><b>Days.</b> Today is the server's, in the stored zone. No key has a TTL: days past a
 *       retention count as empty, and running instances remove them.
 *   <li><b>Slots.</b> A leaderboard lives in one slot.
 * </ul>
 */
public final class Leaderboard {
  public static final long LARGEST_SCORE = (1L << 53) - 1;

  private static final String KIND = "board";
  private static final Script REMOVE =
      Script.load(Leaderboard.class, "remove-member", Effect.WRITE);
  private static final int MOST_BOARDS_A_CALL = 1000;

  private final Backend backend;
  private final Key key;
  private final int sign;
  private final boolean keepsDays;
  private final Days days;
  private final ScoreChanges plan;
  private final Merger<Change, OptionalLong> merger;

  private Leaderboard(Builder builder) {
    this.backend = builder.recipes.backend();
    this.key = backend.key(KIND, builder.name);
    this.sign = builder.lowestFirst ? 1 : -1;
    this.keepsDays = builder.keepsDays;
    this.days =
        new Days(
            builder,
            KIND,
            Map.of("lowestFirst", builder.lowestFirst, "keepsDays", keepsDays),
            Leaderboard::removeDay);
    this.plan = new ScoreChanges(key, sign);
    this.merger =
        backend.shared(
            List.of(Leaderboard.class, key, sign),
            () -> new Merger<>(backend, ScoreChanges.MOST_A_CALL, plan));
  }

  /** The leaderboard of this name, highest score first, with days in UTC that are kept for ever. */
  public static Leaderboard of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes, name);
  }

  /** By the server's clock, in this leaderboard's zone. */
  public LocalDate today() {
    return days.today();
  }

  /**
   * Adds points, which may be negative, to a member's all-time score and today's. Returns the
   * all-time score.
   */
  @CanIgnoreReturnValue
  public long add(String member, long points) {
    return apply(change("add", currentDay(), member, points));
  }

  @CanIgnoreReturnValue
  public long add(LocalDate day, String member, long points) {
    return apply(change("add", given(day), member, points));
  }

  /**
   * Adds each member's points today.
   *
   * @throws RecipesException for the first score that would leave its range, once all the others
   *     are added
   */
  public void addAll(Map<String, Long> points) {
    LocalDate day = currentDay();
    List<List<Change>> batches =
        Lists.partition(
            points.entrySet().stream()
                .map(each -> change("add", day, each.getKey(), each.getValue()))
                .toList(),
            ScoreChanges.MOST_A_CALL);
    beforeWrite(day);
    List<Reply> replies = backend.runAll(Lists.transform(batches, plan::merge));
    for (int i = 0; i < batches.size(); i++) {
      int refused = plan.split(batches.get(i), replies.get(i)).indexOf(OptionalLong.empty());
      if (refused >= 0) {
        throw new RecipesException(
            outOfRange(batches.get(i).get(refused))
                + " Every score that stays in range was added.");
      }
    }
  }

  /** Sets a member's all-time score and today's. */
  public void set(String member, long score) {
    apply(change("set", currentDay(), member, score));
  }

  public void set(LocalDate day, String member, long score) {
    apply(change("set", given(day), member, score));
  }

  /**
   * Keeps a score where it beats the member's own, of all time or of today. Returns the all-time
   * best.
   */
  @CanIgnoreReturnValue
  public long keepBest(String member, long score) {
    return apply(change("best", currentDay(), member, score));
  }

  @CanIgnoreReturnValue
  public long keepBest(LocalDate day, String member, long score) {
    return apply(change("best", given(day), member, score));
  }

  /**
   * Removes a member from every ranking, in one script for each 1,000 of them, and returns whether
   * it had an all-time score.
   */
  @CanIgnoreReturnValue
  public boolean remove(String member) {
    Limits.name(member, "member");
    days.beforeRead();
    // Today's writers may have noted it in a Redis that has since lost the note.
    List<Key> boards =
        Stream.concat(
                Stream.concat(days.stored().stream(), Stream.ofNullable(currentDay()))
                    .distinct()
                    .map(this::keyOf),
                Stream.of(key))
            .toList();
    List<Reply> replies =
        backend.runAll(
            Lists.transform(
                Lists.partition(boards, MOST_BOARDS_A_CALL),
                some -> {
                  Call call = REMOVE.call(some.get(0));
                  some.stream().skip(1).forEach(call::key);
                  return call.arg(member);
                }));
    return replies.get(replies.size() - 1).asLong() > 0;
  }

  /** A live view, which reads Redis at each call. */
  public Ranking allTime() {
    return new LiveRanking(
        backend,
        key,
        sign,
        () -> {
          days.beforeRead();
          return true;
        });
  }

  /** A live view of one day. */
  public Ranking day(LocalDate day) {
    return live(given(day));
  }

  /**
   * The sums over today and the days before it, {@code count} in all. It reads at its first use,
   * and keeps what it read. The top mostly comes from the best 500 of each day. A standing or the
   * size takes every score of those days, so keep it for a while where there are many.
   */
  public Ranking lastDays(int count) {
    return combine(count, true);
  }

  /** As {@link #lastDays}, but by each member's best day, to go with {@link #keepBest}. */
  public Ranking bestOfLastDays(int count) {
    return combine(count, false);
  }

  private Ranking combine(int count, boolean sums) {
    Limits.between(count, 1, 1000, "count of days");
    LocalDate last = given(today());
    return new CombinedRanking(
        days.kept(last.minusDays(count - 1L), last).stream().map(this::live).toList(), sign, sums);
  }

  private LiveRanking live(LocalDate day) {
    return new LiveRanking(backend, keyOf(day), sign, () -> days.isReadable(day));
  }

  @CanIgnoreReturnValue
  private long apply(Change change) {
    beforeWrite(change.day());
    return merger.run(change).orElseThrow(() -> new RefusedException(outOfRange(change)));
  }

  private void beforeWrite(@Nullable LocalDate day) {
    if (day == null) {
      days.beforeWrite();
    } else {
      days.beforeWrite(day);
    }
  }

  private @Nullable LocalDate currentDay() {
    return keepsDays ? today() : null;
  }

  private LocalDate given(LocalDate day) {
    checkState(keepsDays, "%s was built with allTimeOnly, so it has no days", key);
    return requireNonNull(day, "The day is null");
  }

  private Key keyOf(LocalDate day) {
    return key.part(day.toString());
  }

  private String outOfRange(Change change) {
    return "Cannot add "
        + change.points()
        + " to "
        + change.member()
        + " on "
        + key
        + ": a score stays within ±"
        + LARGEST_SCORE
        + ".";
  }

  private static Change change(String kind, @Nullable LocalDate day, String member, long points) {
    return new Change(
        kind,
        day,
        Limits.name(member, "member"),
        Limits.between(points, -LARGEST_SCORE, LARGEST_SCORE, "score"));
  }

  private static void removeDay(Recipes recipes, String name, LocalDate day) {
    Backend backend = recipes.backend();
    backend.run(
        Call.command(Effect.REPEATABLE, "UNLINK")
            .key(backend.key(KIND, name).part(day.toString())));
  }

  /**
   * A leaderboard's settings. All but the retention are stored with it, and every handle must name
   * the same.
   */
  public static final class Builder extends DailyBuilder<Builder> {
    private boolean lowestFirst;
    private boolean keepsDays = true;

    private Builder(Recipes recipes, String name) {
      super(recipes, name);
    }

    @Override
    Builder self() {
      return this;
    }

    /** The lowest score is the best, as in a race. */
    public Builder lowestFirst() {
      lowestFirst = true;
      return this;
    }

    /** Keeps no ranking for each day, which saves their memory. */
    public Builder allTimeOnly() {
      keepsDays = false;
      return this;
    }

    public Leaderboard build() {
      checkState(
          keepsDays || retention == null, "A retention is for days, but allTimeOnly keeps none");
      return new Leaderboard(this);
    }
  }
}
