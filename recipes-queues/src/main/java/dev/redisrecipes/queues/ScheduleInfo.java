package dev.redisrecipes.queues;

import java.time.Instant;

/**
 * A schedule as it is stored.
 *
 * @param rule as {@link Schedule#toString} gives it
 */
public record ScheduleInfo(String name, String rule, int priority, Instant nextTick) {}
