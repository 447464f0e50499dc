package dev.redisrecipes.proof.work;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.counters.ActivityBitmap;
import dev.redisrecipes.counters.Counter;
import dev.redisrecipes.counters.IdSequence;
import dev.redisrecipes.counters.Leaderboard;
import dev.redisrecipes.counters.UniqueCounter;
import dev.redisrecipes.locks.RateLimiter;
import java.time.LocalDate;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Vital counts and ids are exact. The others may lose a write, and never apply one twice. */
final class Counts implements Workload {
  private static final LocalDate DAY = LocalDate.of(2030, 1, 1);

  private final Ledger billed = new Ledger("vital increments");
  private final Ledger views = new Ledger("increments");
  private final Ledger points = new Ledger("points");
  private final Ledger visits = new Ledger("visits");
  private final Ledger marks = new Ledger("marks");
  private final Queue<Long> issued = new ConcurrentLinkedQueue<>();
  private final AtomicLong allowed = new AtomicLong();
  private long earlierVisitors;

  @Override
  public Step join(Recipes client) {
    Counter bill = Counter.builder(client, "bill").vital().build();
    IdSequence ids = IdSequence.builder(client, "orders").startAt(1).blockSize(3).build();
    UniqueCounter visitors = UniqueCounter.of(client, "site");
    earlierVisitors = visitors.count(DAY);
    ActivityBitmap activity = ActivityBitmap.of(client, "app");
    Leaderboard board = Leaderboard.of(client, "game");
    RateLimiter limiter = RateLimiter.of(client, "api", 5, ofSeconds(1));
    return random -> {
      switch (random.nextInt(7)) {
        case 0 -> billed.write(id -> bill.increment("total"));
        case 1 -> views.write(id -> Counter.of(client, "views").increment("total"));
        case 2 -> issued.add(ids.next());
        case 3 -> visits.write(id -> visitors.add(DAY, id));
        case 4 -> marks.write(id -> activity.mark(DAY, Long.parseLong(id)));
        case 5 -> points.write(id -> board.add(DAY, "ada", 1));
        default -> allowed.addAndGet(limiter.tryAcquire("ada").allowed() ? 1 : 0);
      }
    };
  }

  @Override
  public void check(Recipes client) {
    billed.assertCounted(Counter.of(client, "bill").get("total"));
    assertThat(issued).as("ids").isNotEmpty().doesNotHaveDuplicates();
    assertThat(allowed).hasPositiveValue();
    assertThat(Counter.of(client, "views").get("total"))
        .isBetween(1L, (long) views.possible().size());
    assertThat(UniqueCounter.of(client, "site").count(DAY) - earlierVisitors)
        .isBetween(1L, (long) visits.possible().size());

    ActivityBitmap activity = ActivityBitmap.of(client, "app");
    List<String> active = activity.activeOn(DAY).mapToObj(Long::toString).toList();
    marks.assertNoneInvented(active);
    assertThat(activity.count(DAY)).isEqualTo(active.size());

    Leaderboard board = Leaderboard.of(client, "game");
    assertThat(board.allTime().top(1)).isEqualTo(board.day(DAY).top(1));
    assertThat(board.allTime().top(1).get(0).score()).isLessThanOrEqualTo(points.possible().size());
  }

  @Override
  public void tidy(Recipes client) {
    Counter.of(client, "bill").reset("total");
    Counter.of(client, "views").reset("total");
    Leaderboard.of(client, "game").remove("ada");
    ActivityBitmap activity = ActivityBitmap.of(client, "app");
    activity.activeOn(DAY).boxed().toList().forEach(id -> activity.unmark(DAY, id));
  }
}
