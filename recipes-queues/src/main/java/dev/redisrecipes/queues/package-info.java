/** A reliable job queue with its workers and schedules, and typed topics. */
@NullMarked
package dev.redisrecipes.queues;

import org.jspecify.annotations.NullMarked;
