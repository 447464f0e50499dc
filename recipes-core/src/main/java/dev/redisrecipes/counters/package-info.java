/** Counts, ids, daily visitors and activity, and leaderboards. */
@NullMarked
package dev.redisrecipes.counters;

import org.jspecify.annotations.NullMarked;
