package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.ChildJvm;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.web.RowCache.Refresher;
import dev.redisrecipes.web.RowCache.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowCacheTest extends Fixture {
  private static RowCache<String> rows(Recipes client) {
    return RowCache.of(client, "r", String.class);
  }

  private static void awaitValue(RowCache<String> rows, String id, String value) {
    eventually().until(() -> rows.get(id).flatMap(Row::value).equals(Optional.of(value)));
  }

  @Test
  void eachRowIsRefreshedOnItsOwnInterval(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    RowCache<String> rows =
        RowCache.builder(client, "r", String.class).lease(ofMinutes(60)).build();
    Map<String, Integer> loads = new ConcurrentHashMap<>();
    closeLater(rows.refresh(id -> Optional.of("v" + loads.merge(id, 1, Integer::sum))));
    rows.schedule("fast", ofMinutes(1));
    rows.schedule("slow", ofMinutes(3));
    for (int minute = 0; minute < 7; minute++) {
      awaitValue(rows, "fast", "v" + (minute + 1));
      awaitValue(rows, "slow", "v" + (minute / 3 + 1));
      rows.schedule("slow", ofMinutes(3));
      server.advanceClock(ofMinutes(1));
      client.recheck();
    }
    assertThat(rows.get("slow").orElseThrow().age()).isBetween(ofMinutes(1), ofMinutes(2));
    rows.schedule("slow", ofMinutes(1));
    awaitValue(rows, "slow", "v4");
  }

  @Test
  void aFailedLoadKeepsTheLastValueAndShowsItsAge(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    RowCache<String> rows =
        RowCache.builder(client, "r", String.class).lease(ofMinutes(60)).build();
    AtomicReference<Callable<Optional<String>>> source =
        new AtomicReference<>(() -> Optional.of("good"));
    rows.schedule("row", ofMinutes(5));
    assertThat(rows.get("row")).isEmpty();
    closeLater(rows.refresh(id -> source.get().call()));
    awaitValue(rows, "row", "good");
    source.set(
        () -> {
          throw new IOException("database down");
        });
    server.advanceClock(ofMinutes(5));
    client.recheck();
    Row<String> row =
        eventually().until(() -> rows.get("row").orElseThrow(), it -> it.failures() > 0);
    assertThat(row.value()).contains("good");
    assertThat(row.age()).isGreaterThanOrEqualTo(ofMinutes(5));
    source.set(Optional::empty);
    server.advanceClock(ofMinutes(1));
    client.recheck();
    row = eventually().until(() -> rows.get("row").orElseThrow(), it -> it.failures() == 0);
    assertThat(row.value()).isEmpty();
    assertThat(row.age()).isLessThan(ofMinutes(1));
  }

  @Test
  void oneInstanceLoadsEachRowOnceAndHandsOverThoughRepliesAreLost() {
    FaultProxy proxy = proxy();
    RowCache<String> rows = rows(client(proxy.uri()));
    proxy.dropRepliesAtRandom(13, 0.02);
    Queue<String> loaded = new ConcurrentLinkedQueue<>();
    Refresher first = rows.refresh(id -> Optional.of("first").filter(value -> loaded.add(id)));
    eventually().until(first::isActive);
    Refresher second = closeLater(rows(recipes).refresh(id -> Optional.of("second")));
    List<String> ids = IntStream.range(0, 700).mapToObj(i -> "row" + i).toList();
    rows(recipes).scheduleAll(ids, ofMinutes(10));
    eventually().until(() -> rows(recipes).getAll(ids).size() == 700);
    assertThat(loaded).hasSize(700).doesNotHaveDuplicates();
    assertThat(second.isActive()).isFalse();
    first.close();
    rows.schedule("row0", ofMillis(1));
    awaitValue(rows, "row0", "second");
  }

  @Test
  void aSlowLoadHoldsUpNoOtherAndBringsNothingBack() throws Exception {
    RowCache<String> rows = rows(recipes);
    BlockingQueue<CompletableFuture<String>> slowLoads = new LinkedBlockingQueue<>();
    closeLater(
        rows.refresh(
            id -> {
              CompletableFuture<String> load = new CompletableFuture<>();
              return Optional.of(id.equals("slow") && slowLoads.add(load) ? load.get() : "quick");
            }));
    rows.schedule("slow", ofMinutes(1));
    CompletableFuture<String> stale = slowLoads.take();
    rows.schedule("other", ofMinutes(1));
    awaitValue(rows, "other", "quick");
    assertThat(rows.unschedule("slow")).isTrue();
    rows.schedule("slow", ofMinutes(1));
    stale.complete("stale");
    CompletableFuture<String> next = slowLoads.take();
    assertThat(rows.get("slow")).isEmpty();
    next.complete("fresh");
    awaitValue(rows, "slow", "fresh");
    assertThat(Stream.of("slow", "other", "other").map(rows::unschedule))
        .containsExactly(true, true, false);
    assertThat(keys()).noneMatch(key -> key.contains(":rows:{r|"));
  }

  /** Refreshes the rows, and hangs in its first load. */
  public static final class Doomed {
    private Doomed() {}

    public static void main(String[] args) throws Exception {
      var unused =
          rows(Recipes.builder().namespace(args[1]).connect(args[0]))
              .refresh(
                  id -> {
                    System.out.println("loading " + id);
                    return new CompletableFuture<Optional<String>>().get();
                  });
      ChildJvm.waitForParent();
    }
  }

  @Test
  void anotherInstanceTakesOverFromOneThatIsKilled(EmbeddedRedis server) throws Exception {
    Recipes client = client(server.uri());
    RowCache<String> rows = rows(client);
    rows.schedule("row", ofMinutes(10));
    try (ChildJvm child = new ChildJvm(Doomed.class, server.uri().toString(), redis.namespace())) {
      assertThat(child.readLine()).isEqualTo("loading row");
    }
    server.advanceClock(ofSeconds(16));
    closeLater(rows.refresh(id -> Optional.of("v")));
    awaitValue(rows, "row", "v");
  }
}
