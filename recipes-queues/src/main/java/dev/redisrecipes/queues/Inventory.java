package dev.redisrecipes.queues;

import dev.redisrecipes.Codec;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at and changes the jobs that no worker has. */
record Inventory<T>(QueueKeys queue, Codec<T> codec) {
  private static final Script FIND = Script.load(Inventory.class, "find", Effect.READ);
  private static final Script PAGE = Script.load(Inventory.class, "page", Effect.READ);
  private static final Script PAGE_RUNNING =
      Script.load(Inventory.class, "page-running", Effect.READ);
  private static final Script COUNTS = Script.load(Inventory.class, "counts", Effect.FRESH_READ);
  private static final Script CHANGE = Script.load(Inventory.class, "change", Effect.ONCE);
  private static final Script CHANGE_SOME =
      Script.load(Inventory.class, "change-some", Effect.ONCE);
  private static final Script PAUSE = Script.load(Inventory.class, "pause", Effect.ONCE);
  private static final int MOST_CHANGED = 200;

  /** What {@code change.lua} and {@code change-some.lua} can do. */
  enum Change {
    DELETE,
    REVIVE,
    RESCHEDULE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Optional<JobInfo<T>> find(String id) {
    Reply reply = run(queue.call(FIND).arg(Limits.name(id, "job id")));
    return reply.size() == 0
        ? Optional.empty()
        : Optional.of(infos(reply.get(1), JobState.of(reply.get(0)).orElseThrow()).get(0));
  }

  Page<JobInfo<T>> page(JobState state, int size, @Nullable String cursor) {
    int positionBytes =
        switch (state) {
          case WAITING -> 23;
          case DELAYED, DEAD -> 22;
          case RUNNING -> 7;
        };
    byte[] after = cursor == null ? new byte[0] : Cursors.decode(state.code, cursor, positionBytes);
    Reply reply =
        run(
            queue
                .call(state == JobState.RUNNING ? PAGE_RUNNING : PAGE)
                .arg(state.code)
                .arg(after)
                .arg(Cursors.pageSize(size)));
    byte[] last = reply.get(1).asBytes();
    return new Page<>(
        infos(reply.get(0), state),
        last.length == 0 ? Optional.empty() : Optional.of(Cursors.encode(state.code, last)));
  }

  QueueCounts counts() {
    return countsOf(run(queue.call(COUNTS)));
  }

  CompletableFuture<QueueCounts> countsWithin(Duration limit) {
    return queue.backend().submit(queue.call(COUNTS).within(limit)).thenApply(Inventory::countsOf);
  }

  private static QueueCounts countsOf(Reply reply) {
    Optional<Duration> age =
        Optional.of(reply.get(4).asLong())
            .filter(micros -> micros >= 0)
            .map(micros -> Duration.of(micros, ChronoUnit.MICROS));
    return new QueueCounts(
        reply.get(0).asLong(),
        reply.get(1).asLong(),
        reply.get(2).asLong(),
        reply.get(3).asLong(),
        age,
        reply.get(5).asLong() == 1);
  }

  /** Changes a job if it is in one of these states, and returns the state that it was in. */
  Optional<JobState> change(String id, Change change, Due due, JobState... states) {
    String codes = Arrays.stream(states).map(state -> state.code).collect(Collectors.joining());
    return JobState.of(
        run(
            queue
                .call(CHANGE)
                .arg(Limits.name(id, "job id"))
                .arg(codes)
                .arg(change.word())
                .arg(due.delayMicros())
                .arg(due.atMicros())));
  }

  /**
   * Changes no more jobs than there were at the start, so that it ends while others keep coming.
   */
  long changeAll(JobState state, Change change) {
    QueueCounts counts = counts();
    long most =
        switch (state) {
          case WAITING -> counts.waiting();
          case DELAYED -> counts.delayed();
          case DEAD -> counts.dead();
          case RUNNING ->
              throw new IllegalArgumentException(
                  "Running jobs belong to their workers, and cannot be cleared");
        };
    long changed = 0;
    try {
      for (long step = 1; step > 0 && changed < most; changed += step) {
        step =
            run(queue
                    .call(CHANGE_SOME)
                    .arg(state.code)
                    .arg(change.word())
                    .arg(Math.min(MOST_CHANGED, most - changed)))
                .asLong();
      }
    } catch (UnavailableException e) {
      throw changed == 0
          ? e
          : new OutcomeUnknownException(
              "It stopped after " + changed + " jobs. " + e.getMessage(), e);
    }
    return changed;
  }

  void setPaused(boolean paused) {
    queue.backend().run(queue.call(PAUSE).arg(paused));
  }

  private Reply run(Call call) {
    return queue.backend().run(call);
  }

  private List<JobInfo<T>> infos(Reply jobs, JobState state) {
    return StoredJob.allOf(queue, jobs).stream()
        .map(job -> new JobInfo<>(job, state, codec))
        .toList();
  }
}
