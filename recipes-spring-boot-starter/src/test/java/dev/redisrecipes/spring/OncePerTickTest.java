package dev.redisrecipes.spring;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.RunOnce;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

class OncePerTickTest extends Applications {
  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

  /** What all instances have run, as the tick that each run had claimed. */
  record Log(Queue<Instant> cron, Queue<Instant> rate, AtomicInteger plain) {}

  @EnableScheduling
  static class Tasks {
    @Autowired Log log;
    @Autowired Recipes recipes;

    @Scheduled(cron = "${every.second:* * * * * *}")
    @OncePerTick("cron")
    void onTheSecond() {
      log.cron().add(RunOnce.of(recipes, "cron").lastTick().orElseThrow());
    }

    @Scheduled(fixedRateString = "${rate:500ms}")
    @OncePerTick
    void often() {
      log.rate().add(Instant.now());
    }

    @Scheduled(fixedRate = 1, timeUnit = TimeUnit.HOURS)
    void everywhere() {
      log.plain().incrementAndGet();
    }

    @Scheduled(cron = "-")
    @OncePerTick
    void switchedOff() {
      throw new AssertionError();
    }
  }

  @Test
  void threeInstancesRunEachTickOnce() {
    Log log =
        new Log(new ConcurrentLinkedQueue<>(), new ConcurrentLinkedQueue<>(), new AtomicInteger());
    Instant start = Instant.now();
    for (int instance = 0; instance < 3; instance++) {
      start(application(Tasks.class).initializers(bean(Log.class, log)));
    }
    int cronRuns = log.cron().size() + 2;

    eventually()
        .until(
            () ->
                log.cron().size() >= cronRuns && log.rate().size() >= 4 && log.plain().get() == 3);

    assertThat(log.cron()).allMatch(tick -> tick.toEpochMilli() % 1000 == 0);
    assertThat(log.cron().size())
        .isLessThanOrEqualTo((int) Duration.between(start, Instant.now()).toSeconds() + 1);
    assertThat(log.rate().size())
        .isLessThanOrEqualTo(
            (int) Duration.between(start, Instant.now()).dividedBy(ofMillis(500)) + 3);
    assertThat(RunOnce.of(client(), Tasks.class.getName() + ".often").lastTick()).isPresent();
  }

  @Test
  void aTimerThatIsEarlyOrLateFindsTheSameTick() {
    for (long seconds : new long[] {-20, 0, 1, 3000}) {
      Ticks hourly = Ticks.ofCron("0 0 * * * *", ZoneOffset.UTC, NOON.minusSeconds(600));
      assertThat(hourly.firedAt(NOON.plusSeconds(seconds))).contains(NOON);
    }
  }

  @Test
  void aTimerThatCatchesUpRunsOnlyTheLatestTick() {
    Ticks minutes = Ticks.ofPeriod(ofMinutes(1), NOON);

    assertThat(minutes.firedAt(NOON.plusSeconds(305))).contains(NOON.plusSeconds(300));
    assertThat(minutes.firedAt(NOON.plusSeconds(306))).isEmpty();
    assertThat(minutes.firedAt(NOON.plusSeconds(359))).contains(NOON.plusSeconds(360));
    assertThat(minutes.firedAt(NOON.plusSeconds(421))).contains(NOON.plusSeconds(420));
  }

  static class Unscheduled {
    @OncePerTick
    void wrong() {}
  }

  @EnableScheduling
  static class OneOff {
    @Scheduled(initialDelay = 100_000)
    @OncePerTick
    void wrong() {}
  }

  static class Asynchronous {
    @Scheduled(cron = "-")
    @OncePerTick
    @Async
    void wrong() {}
  }

  @EnableScheduling
  static class SameName {
    @Scheduled(cron = "@yearly")
    @OncePerTick("a")
    void wrong() {}

    @Scheduled(cron = "@yearly")
    @OncePerTick("a")
    void other() {}
  }

  @Test
  void aWrongMethodFailsTheStartByName() {
    Map.of(
            Unscheduled.class,
            "needs @Scheduled",
            OneOff.class,
            "needs a cron",
            Asynchronous.class,
            "@Async",
            SameName.class,
            "same @OncePerTick name")
        .forEach(
            (type, cause) ->
                assertThatThrownBy(() -> start(type)).hasMessageContainingAll("wrong", cause));
  }
}
