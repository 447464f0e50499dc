package dev.redisrecipes.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.Page;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored schedules of a queue. */
record Schedules(QueueKeys queue) {
  private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
  private static final Script LIST =
      Script.load(Schedules.class, "list-schedules", Effect.FRESH_READ);
  private static final Script DECLARE = Script.load(Schedules.class, "schedule", Effect.ONCE);
  private static final Script REMOVE = Script.load(Schedules.class, "unschedule", Effect.ONCE);

  /** It needs no confirmation: a failover that loses the job brings the tick back with it. */
  private static final Script TICK = Script.load(Schedules.class, "tick", Effect.REPEATABLE);

  private static final String CURSOR_LIST = "schedules";
  private static final int MOST_TICKS = 200;

  private record Listing(Instant now, List<ScheduleInfo> schedules) {}

  void declare(String name, Schedule schedule, byte[] payload, int priority) {
    Limits.name(name, "name of the schedule");
    String rule = schedule.toString();
    for (long after = Packed.micros(list(false, "", 0).now()); after > 0; ) {
      Instant from = Packed.instant(after);
      after =
          queue
              .backend()
              .run(
                  queue
                      .call(DECLARE)
                      .arg(name)
                      .arg(rule)
                      .arg(Packed.micros(schedule.next(from)))
                      .arg(Packed.rank(priority))
                      .arg(payload))
              .asLong();
    }
  }

  boolean remove(String name) {
    return queue
            .backend()
            .run(queue.call(REMOVE).arg(Limits.name(name, "name of the schedule")))
            .asLong()
        == 1;
  }

  Page<ScheduleInfo> page(int size, @Nullable String cursor) {
    String after = cursor == null ? "" : new String(Cursors.decode(CURSOR_LIST, cursor, 1), UTF_8);
    List<ScheduleInfo> found = list(false, after, Cursors.pageSize(size) + 1).schedules();
    return found.size() <= size
        ? new Page<>(found, Optional.empty())
        : new Page<>(
            found.subList(0, size),
            Optional.of(Cursors.encode(CURSOR_LIST, found.get(size - 1).name().getBytes(UTF_8))));
  }

  /** Makes the jobs of schedules that are due. Returns false if any failed, which stays due. */
  boolean tick() {
    try {
      Listing due = list(true, "", MOST_TICKS);
      List<Call> ticks = new ArrayList<>();
      for (ScheduleInfo each : due.schedules()) {
        try {
          Instant following = Schedule.parse(each.rule()).following(each.nextTick(), due.now());
          ticks.add(
              queue
                  .call(TICK)
                  .arg(each.name())
                  .arg(each.rule())
                  .arg(Packed.micros(each.nextTick()))
                  .arg(Packed.micros(following)));
        } catch (IllegalArgumentException | DateTimeException e) {
          LOG.warn(
              "Left the schedule {} of queue {} to a worker that can read it: {}",
              each.name(),
              queue.name(),
              e.getMessage());
        }
      }
      queue.backend().runAll(ticks);
      return ticks.size() == due.schedules().size();
    } catch (RecipesException | IllegalStateException e) {
      LOG.warn("Cannot yet run the schedules of queue {}: {}", queue.name(), e.getMessage());
      return false;
    }
  }

  private Listing list(boolean onlyDue, String after, int most) {
    Reply reply = queue.backend().run(queue.call(LIST).arg(onlyDue).arg(after).arg(most));
    return new Listing(
        Packed.instant(reply.get(0).asLong()),
        reply.get(1).items().stream()
            .map(
                each ->
                    new ScheduleInfo(
                        each.get(0).asText(),
                        each.get(1).asText(),
                        Packed.priority(each.get(3).asLong()),
                        Packed.instant(each.get(2).asLong())))
            .toList());
  }
}
