package dev.redisrecipes.search;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.redisrecipes.spi.Backend;
import java.time.Duration;

/**
 * What all handles of one index share in a {@code Recipes}. It outlives them, so that a handle made
 * for each request stays cheap.
 */
record OpenIndex(Catalog catalog, Cache<Object, Object> cache) {
  private static final int ENTRY_OVERHEAD = 160;

  record Settings(String name, int partitions, Language language, long cacheBytes) {}

  private static final class All {
    final Cache<Settings, OpenIndex> indexes =
        CacheBuilder.newBuilder().expireAfterAccess(Duration.ofHours(1)).softValues().build();
  }

  static OpenIndex of(Backend backend, Settings settings) {
    return backend
        .service(All.class, ignored -> new All())
        .indexes
        .asMap()
        .computeIfAbsent(
            settings,
            ignored ->
                new OpenIndex(
                    new Catalog(
                        backend, settings.name(), settings.partitions(), settings.language()),
                    CacheBuilder.newBuilder()
                        .maximumWeight(settings.cacheBytes())
                        .weigher(
                            (key, value) ->
                                ENTRY_OVERHEAD
                                    + (value instanceof SegmentSearch.Found found
                                        ? found.bytes()
                                        : ((byte[]) value).length))
                        .build()));
  }
}
