/** The scenarios of {@code recipes-locks}. */
@NullMarked
package dev.redisrecipes.benchmarks.locks;

import org.jspecify.annotations.NullMarked;
