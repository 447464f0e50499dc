package dev.redisrecipes.spring;

import dev.redisrecipes.Durability;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Cache;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The starter's own settings. The servers are given by {@code spring.data.redis.*}.
 *
 * @param namespace Start of every key. Only services of one namespace share locks, queues and data.
 * @param timeLimit How long a call may take with its retries.
 * @param readFromReplicas Whether replicas serve reads, which may then miss the latest writes.
 * @param allowEviction Whether to work on a server that may evict any key, even a lock or a job.
 * @param codec Library that writes values as JSON.
 */
@ConfigurationProperties("recipes")
public record RecipesProperties(
    @DefaultValue("recipes") String namespace,
    @DefaultValue("5s") Duration timeLimit,
    @DefaultValue("false") boolean readFromReplicas,
    @DefaultValue("false") boolean allowEviction,
    @DefaultValue("gson") JsonLibrary codec,
    @DefaultValue Confirmation durability,
    @DefaultValue Workers workers,
    @DefaultValue Caches cache) {

  /** What writes values as JSON. */
  public enum JsonLibrary {
    /** The recipes' own set-up of Gson. */
    GSON,
    /** The application's Jackson mapper. */
    JACKSON
  }

  /**
   * What confirms a vital write.
   *
   * @param replicas How many replicas must have a vital write. If unset, all that keep up.
   * @param fsync Whether the same servers must also have it on disk.
   */
  public record Confirmation(@Nullable Integer replicas, @DefaultValue("false") boolean fsync) {
    Durability toDurability() {
      Durability level =
          replicas == null
              ? Durability.automatic()
              : replicas == 0 ? Durability.none() : Durability.replicas(replicas);
      return fsync ? level.withFsync() : level;
    }
  }

  /**
   * The workers behind {@link JobListener} methods.
   *
   * @param enabled Whether this instance runs jobs.
   * @param gracePeriod How long running jobs may take to finish at shutdown.
   */
  public record Workers(
      @DefaultValue("true") boolean enabled, @DefaultValue("20s") Duration gracePeriod) {}

  /**
   * The caches of the {@link RecipesCacheManager}.
   *
   * @param lifetime Longest time that a value is kept.
   * @param lifetimes Lifetimes that differ from it, by the name of the cache.
   * @param absenceLifetime Longest time that a null result is kept, or 0 to keep none. It is never
   *     longer than the cache's lifetime.
   * @param loadTimeout How long a load keeps others waiting before one of them loads too.
   */
  public record Caches(
      @DefaultValue("10m") Duration lifetime,
      @DefaultValue Map<String, Duration> lifetimes,
      @DefaultValue("1m") Duration absenceLifetime,
      @DefaultValue("30s") Duration loadTimeout) {

    <T> Cache<T> build(Cache.Builder<T> builder, String name) {
      Duration values = lifetimes.getOrDefault(name, lifetime);
      Cache.Builder<T> timed = builder.lifetime(values).loadTimeout(loadTimeout);
      return absenceLifetime.isZero()
          ? timed.build()
          : timed.cacheAbsenceFor(Collections.min(List.of(values, absenceLifetime))).build();
    }
  }

  void applyTo(Recipes.Builder builder) {
    builder.namespace(namespace).timeLimit(timeLimit).durability(durability.toDurability());
    if (readFromReplicas) {
      builder.readFromReplicas();
    }
    if (allowEviction) {
      builder.allowEviction();
    }
  }
}
