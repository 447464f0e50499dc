/** The job queue against BullMQ and Redisson. */
@NullMarked
package dev.redisrecipes.benchmarks.queues;

import org.jspecify.annotations.NullMarked;
