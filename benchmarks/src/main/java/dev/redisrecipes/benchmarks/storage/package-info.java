/** The memory and speed of compact storage, counters and records. */
@NullMarked
package dev.redisrecipes.benchmarks.storage;

import org.jspecify.annotations.NullMarked;
