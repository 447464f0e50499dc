package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Cache;
import dev.redisrecipes.web.PageCache;
import dev.redisrecipes.web.RowCache;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;

/** No read that begins after a confirmed invalidation sees what was there before it. */
final class Caches implements Workload {
  private final AtomicLong database = new AtomicLong();
  private final LongAccumulator invalidated = new LongAccumulator(Math::max, 0);
  private final LongAccumulator pageInvalidated = new LongAccumulator(Math::max, 0);

  @Override
  public Step join(Recipes client) {
    Cache<Long> cache = Cache.of(client, "version", Long.class);
    PageCache<Long> pages = PageCache.of(client, "pages", Long.class);
    RowCache<Long> rows = rows(client);
    rows.schedule("version", ofMillis(200));
    RowCache.Refresher refresher = rows.refresh(id -> Optional.of(database.get()));
    return Workload.closing(
        refresher::close,
        random -> {
          if (random.nextInt(5) == 0) {
            long version = database.incrementAndGet();
            cache.invalidate("it");
            invalidated.accumulate(version);
            pages.invalidate("it");
            pageInvalidated.accumulate(version);
          }
          long least = invalidated.get();
          assertThat(cache.get("it", key -> Optional.of(database.get())).orElseThrow())
              .as("the cached version")
              .isGreaterThanOrEqualTo(least);
          least = pageInvalidated.get();
          assertThat(pages.get(PageCache.Request.of("it", "/it"), database::get))
              .as("the page's version")
              .isGreaterThanOrEqualTo(least);
        });
  }

  @Override
  public void check(Recipes client) {
    RowCache<Long> rows = rows(client);
    try (RowCache.Refresher unused = rows.refresh(id -> Optional.of(database.get()))) {
      eventually()
          .until(
              () ->
                  rows.get("version")
                      .flatMap(RowCache.Row::value)
                      .equals(Optional.of(database.get())));
    }
  }

  @Override
  public void tidy(Recipes client) {
    rows(client).unschedule("version");
    Cache.of(client, "version", Long.class).invalidate("it");
    PageCache.of(client, "pages", Long.class).clear();
  }

  private static RowCache<Long> rows(Recipes client) {
    return RowCache.builder(client, "rows", Long.class).lease(Leases.LEASE).build();
  }
}
