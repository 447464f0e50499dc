package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.spi.Key;
import dev.redisrecipes.testing.Background;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Threads that add to tallies through a fault, and then check that no confirmed write was lost or
 * doubled.
 */
final class Load implements AutoCloseable {
  private final List<Tally> tallies;
  private final AtomicLongArray confirmed;
  private final AtomicLongArray unknown;
  private final Background<Boolean> running;
  private volatile boolean stopped;

  Load(Recipes recipes, int threads) {
    tallies = IntStream.range(0, threads).mapToObj(i -> Tally.of(recipes, "load" + i)).toList();
    confirmed = new AtomicLongArray(threads);
    unknown = new AtomicLongArray(threads);
    running =
        Background.start(
            () -> {
              Background.inParallel(threads, this::addUntilStopped);
              return true;
            });
    awaitProgress();
  }

  Key key(int thread) {
    return tallies.get(thread).key();
  }

  void awaitProgress() {
    long[] before = IntStream.range(0, tallies.size()).mapToLong(confirmed::get).toArray();
    eventually()
        .until(
            () ->
                IntStream.range(0, before.length).allMatch(i -> confirmed.get(i) > before[i] + 20));
  }

  void stopAndCheck() throws Exception {
    awaitProgress();
    stopped = true;
    running.join();
    for (int i = 0; i < tallies.size(); i++) {
      assertThat(tallies.get(i).get())
          .isBetween(confirmed.get(i), confirmed.get(i) + unknown.get(i));
    }
  }

  @Override
  public void close() {
    stopped = true;
  }

  private void addUntilStopped(int thread) {
    while (!stopped) {
      try {
        tallies.get(thread).add();
        confirmed.incrementAndGet(thread);
      } catch (OutcomeUnknownException e) {
        unknown.incrementAndGet(thread);
      } catch (UnavailableException surelyNotApplied) {
        assertThat(surelyNotApplied).isNotInstanceOf(RefusedException.class);
      }
    }
  }
}
