/** The scenarios of {@code server-embedded}. */
@NullMarked
package dev.redisrecipes.benchmarks.server;

import org.jspecify.annotations.NullMarked;
