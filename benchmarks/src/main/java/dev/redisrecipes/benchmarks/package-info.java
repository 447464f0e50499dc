/** The harness. Each family's scenarios and peers are in a sub-package. */
@NullMarked
package dev.redisrecipes.benchmarks;

import org.jspecify.annotations.NullMarked;
